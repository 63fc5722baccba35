#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "throng/ecs/snapshot.hpp"

#include "ecs/common/timeline.hpp"
#include "ecs/device/coherence.hpp"
#include "mirror/attachment.hpp"

namespace throng::detail::ecs {

/// One array, table or crowd as a snapshot holds it.
struct SavedAttachment {
  std::string label;
  std::optional<Schema> schema;
  Attachment::Content content;
};

/// The arrays, tables and crowds that are saved, hashed and loaded with a world. What a load brings for one that does
/// not exist yet is kept here until it does, and meanwhile is saved and hashed in its place.
class Attachments {
 public:
  Attachments(Coherence* coherence, const Timeline& timeline) noexcept : coherence_(coherence), timeline_(timeline) {}

  [[nodiscard]] std::span<Attachment* const> all() const noexcept { return members_.all(); }
  [[nodiscard]] bool is_waiting(std::string_view label) const noexcept;

  /// Does nothing if it is there already. It gets what waits under its label, or throws and is left as it was.
  void add(Attachment& attachment) {
    if (!members_.contains(attachment)) add_new(attachment);
  }
  /// For each run of a kernel that takes it. Throws if what waits under another label seems to be meant for it.
  void note_use(Attachment& attachment) {
    if (!attachment.used) first_use(attachment);
  }

  /// By label.
  [[nodiscard]] std::vector<SavedAttachment> save(bool for_hash);
  void canonicalise(const Schema& type, std::span<std::byte> values) const;

  /// The attachments' part of loading a snapshot. Nothing changes before `commit`.
  class Load {
   public:
    /// `complete` is false for a format that holds no attachments.
    Load(Attachments& owner, std::vector<SavedAttachment> saved, LoadOptions options, bool complete);

    /// As `Attachment::Restoration::translate`, for all of them.
    void translate(const Schema& type, std::span<std::byte> values) const;
    void commit() noexcept;

   private:
    void match(std::vector<SavedAttachment> saved);
    [[nodiscard]] Attachment* find(const std::string& label);
    void prepare_without(Attachment& attachment);
    void check_unsaved(const Attachment& attachment) const;

    Attachments& owner_;
    LoadOptions options_;
    std::set<std::string> labels_;
    std::list<SavedAttachment> waiting_;
    std::list<std::pair<Attachment*, SavedAttachment>> matched_;
    std::list<SavedAttachment> unused_;  // Dropped, or passed over for what is kept.
    std::vector<std::unique_ptr<Attachment::Restoration>> restorations_;

    /// Tables that the load found in the context. They leave the world again unless it is committed.
    struct Adopted {
      ~Adopted();
      AttachmentList& members;
      std::vector<Attachment*> all;
    } adopted_;
  };

  /// Facts about the load that is being prepared, for an attachment that has names or entities of its own.
  struct Loading {
    const LoadOptions* options = nullptr;
    std::size_t entity_slots = 0;
  } loading;

 private:
  void add_new(Attachment& attachment);
  void first_use(Attachment& attachment);
  void add_dependencies();
  void require_distinct_labels(std::string_view action) const;

  Coherence* coherence_;
  const Timeline& timeline_;
  AttachmentList members_;
  std::list<SavedAttachment> waiting_;
  std::set<std::string> restored_;  // The labels that the last load had content for, or was told to keep.
  LoadOptions options_;             // Of that load.
  std::uint64_t loaded_tick_ = 0;
};

}  // namespace throng::detail::ecs
