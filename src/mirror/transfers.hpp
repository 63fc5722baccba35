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

/// A hook for an object that keeps downloads of its own in flight, such as a world's prefetches, to take in those that
/// have finished.
class Recipient {
 public:
  virtual ~Recipient() = default;

  /// Called at the start of each frame, after device loss too.
  virtual void receive() noexcept = 0;
};

/// Holds the upload and readback machinery that all of a context's mirrors, buffers and readers share, and runs it at
/// the right points of each frame. It keeps the list of mirrors that have changes to flush.
class Transfers final : public FrameClient {
 public:
  /// The context's one instance, which is made at first use.
  static Transfers& of(Gpu& gpu);
  explicit Transfers(Gpu& owner);

  /// Registers an attached mirror, after which `schedule_flush` cannot fail for it.
  void add_mirror(Mirror& mirror);
  void remove_mirror(Mirror& mirror) noexcept;
  void schedule_flush(Mirror& mirror) noexcept { waiting_.push_back(&mirror); }
  /// The mirror that `use` refers to, if it refers to one that has a CPU copy; otherwise null.
  [[nodiscard]] Mirror* two_sided_mirror_of(const Use& use) const noexcept;

  /// For a blocking readback: add ranges to the result, call `finish_download`, read it, and then clear it.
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
  ByteScatter byte_scatter;
  Gather gather;
  Uploader uploader;
  Mover mover;
  Readback readback;
  AttachmentList tables;               ///< The context's tables, which a load finds here by name.
  std::vector<Recipient*> recipients;  ///< Each adds and removes itself.
  std::vector<const HandleTag*> tags;  ///< The tables' tags. Each table adds and removes its own.
  std::uint64_t spare_bytes = 0;       ///< About what the worlds keep on the device for rows that there might be.

 private:
  void flush_where(FunctionRef<bool(const Mirror&)> wanted);

  Download download_;
  std::vector<Mirror*> waiting_;
  std::vector<Mirror*> flushing_;
  std::vector<Use> uses_;
  std::unordered_map<const Resource*, Mirror*> mirrors_;
};

}  // namespace throng::detail
