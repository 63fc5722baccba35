#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "throng/core/function_ref.hpp"
#include "throng/core/schema.hpp"

namespace throng::detail {

class AttachmentList;
class Mirror;

/// State that lives outside a world and that its snapshots hold under a name: an array, a table, a scene's crowd.
/// The world writes the schema and migrates the values; the owner knows only its own form. This is in a layer that
/// tables and worlds both see, since neither knows the other.
class Attachment {
 public:
  /// What a snapshot holds of one.
  struct Content {
    std::vector<std::byte> values;  ///< Of the schema, one after another.
    std::vector<std::byte> state;   ///< All else, in a form that docs/snapshots.md gives.
  };

  /// A load that has been checked and has its memory. Destroying it without `commit` changes nothing.
  class Restoration {
   public:
    virtual ~Restoration() = default;

    /// Rewrites the ids that saved values have of things in this attachment, as the present ids of the same things.
    /// Throws for one that has none.
    virtual void translate(const Schema& /*type*/, std::span<std::byte> /*values*/) const {}
    virtual void commit() noexcept = 0;
  };

  /// `name` is as errors give it: "array 'flow'".
  explicit Attachment(std::string name, std::optional<Schema> type = {}, Mirror* home = nullptr);
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  /// Leaves its lists.
  virtual ~Attachment();

  /// The CPU copy of `mirror` is the newest by then. For a hash it must not depend on the order in which a program set
  /// things up.
  [[nodiscard]] virtual Content save(bool for_hash) = 0;
  /// For a hash: rewrites the ids that values have of things in this attachment, so that they do not depend on that
  /// order either.
  virtual void canonicalise(const Schema& /*type*/, std::span<std::byte> /*values*/) const {}
  /// The values have today's schema, and may be read only at the commit. Throws if the content is broken, or does not
  /// fit.
  [[nodiscard]] virtual std::unique_ptr<Restoration> prepare(const Content& content) = 0;
  /// Instead, for one with no schema, when a snapshot lacks it or the load is told to drop it or to `keep` what is
  /// there. `unused` is what the snapshot holds of it, if anything, and still says what the saved ids meant. May give
  /// null.
  [[nodiscard]] virtual std::unique_ptr<Restoration> prepare_without(const Content& /*unused*/, bool /*keep*/) {
    return nullptr;
  }
  /// Visits those that its values refer to, which are saved wherever it is.
  virtual void each_dependency(FunctionRef<void(Attachment&)> /*visit*/) {}
  /// False if it has content that a restoration would overwrite, and that its constructor did not give it.
  [[nodiscard]] virtual bool empty() const noexcept { return true; }

  [[nodiscard]] std::size_t list_count() const noexcept { return lists_.size(); }

  const std::string label;
  const std::optional<Schema> schema;
  Mirror* const mirror;            ///< Where its values are, if it has any.
  std::vector<std::byte> initial;  ///< The value that added fields are taken from.
  bool used = false;               ///< A kernel has run with it.

 private:
  friend class AttachmentList;

  std::vector<AttachmentList*> lists_;
};

/// Attachments that are alive. A list and its members may be destroyed in any order.
class AttachmentList {
 public:
  AttachmentList() = default;
  AttachmentList(const AttachmentList&) = delete;
  AttachmentList& operator=(const AttachmentList&) = delete;
  ~AttachmentList();

  [[nodiscard]] std::span<Attachment* const> all() const noexcept { return members_; }
  [[nodiscard]] bool contains(const Attachment& attachment) const noexcept;
  void add(Attachment& attachment);
  void remove(Attachment& attachment) noexcept;

 private:
  std::vector<Attachment*> members_;
};

}  // namespace throng::detail
