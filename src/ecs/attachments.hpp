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

#include "mirror/attachment.hpp"

namespace throng::detail::ecs {

struct WorldState;

/// Brings the pages on which the device is ahead back to the CPU, as a counted wait. If the device is lost, the
/// CPU's copies stand.
void fetch_pages(WorldState& world, Mirror& mirror, std::span<const std::uint32_t> pages, std::string_view who);

/// One attachment as a snapshot holds it.
struct SavedAttachment {
  std::string label;
  std::optional<Schema> schema;
  Attachment::Content content;
};

/// What a world saves besides its own data. What a load brings for an attachment that is not there yet waits here, and
/// is saved and hashed as if it were.
class Attachments {
 public:
  explicit Attachments(WorldState& world) noexcept : world_(world) {}

  [[nodiscard]] std::span<Attachment* const> all() const noexcept { return members_.all(); }
  [[nodiscard]] bool is_waiting(std::string_view label) const noexcept;

  /// Does nothing if it is there already. It gets what waits under its label, or throws and is left as it was.
  void add(Attachment& attachment) {
    if (!members_.contains(attachment)) enrol(attachment);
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

    /// Those that were found in the context. They leave the world again unless the load is committed.
    struct Adopted {
      ~Adopted();
      AttachmentList& members;
      std::vector<Attachment*> all;
    } adopted_;
  };

  /// Of the load that is being prepared, for an attachment that has names or entities of its own.
  struct Loading {
    const LoadOptions* options = nullptr;
    std::size_t entity_slots = 0;
  } loading;

 private:
  void enrol(Attachment& attachment);
  void first_use(Attachment& attachment);
  void add_dependencies();
  void require_distinct_labels(std::string_view action) const;

  WorldState& world_;
  AttachmentList members_;
  std::list<SavedAttachment> waiting_;
  std::set<std::string> restored_;  // The labels that the last load had content for, or was told to keep.
  LoadOptions options_;             // Of that load.
  std::uint64_t loaded_tick_ = 0;
};

}  // namespace throng::detail::ecs
