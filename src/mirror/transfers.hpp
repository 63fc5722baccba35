#pragma once

#include <unordered_map>
#include <vector>

#include "core/memory/page_arena.hpp"
#include "mirror/attachment.hpp"
#include "mirror/readback/handle_tag.hpp"
#include "mirror/readback/readback.hpp"
#include "mirror/upload/mover.hpp"
#include "mirror/upload/uploader.hpp"

namespace throng::detail {

class Mirror;

/// Has downloads of its own in flight.
class Recipient {
 public:
  virtual ~Recipient() = default;

  /// Called at the start of each frame, after device loss too.
  virtual void receive() noexcept = 0;
};

/// A context's one upload path and one readback path, and their part in its frames.
class Transfers final : public FrameClient {
 public:
  /// Made at first use.
  static Transfers& of(Gpu& gpu);
  explicit Transfers(Gpu& owner);

  /// A mirror enrols once, after which `await_flush` cannot fail for it.
  void enrol(Mirror& mirror);
  void withdraw(Mirror& mirror) noexcept;
  void await_flush(Mirror& mirror) noexcept { waiting_.push_back(&mirror); }
  /// The mirror that a use is of, if it is of one that has a CPU copy.
  [[nodiscard]] Mirror* two_sided_mirror_of(const Use& use) const noexcept;

  /// A blocking readback: add stretches to the download, finish it, read it, then clear it.
  Download& start_download() noexcept;
  void finish_download(std::string_view source);

  void deliver() noexcept override;
  void flush(std::span<const Use> uses) override;
  void flush_all() override;
  void close_frame() override { readback.close_frame(); }
  void trim() noexcept override { arena.trim(); }

  Gpu& gpu;
  PageArena arena;
  ScatterShader scatter;
  Gather gather;
  Uploader uploader;
  Mover mover;
  Readback readback;
  AttachmentList tables;               ///< Where a snapshot that is being loaded finds them by name.
  std::vector<Recipient*> recipients;  ///< Each adds and removes itself.
  std::vector<const HandleTag*> tags;  ///< Of the context's tables, likewise.

 private:
  void flush_where(FunctionRef<bool(const Mirror&)> wanted);

  Download download_;
  std::vector<Mirror*> waiting_;
  std::vector<Mirror*> flushing_;
  std::vector<Use> uses_;
  std::unordered_map<const Resource*, Mirror*> mirrors_;
};

}  // namespace throng::detail
