#pragma once

#include <vector>

#include "gpu/gpu.hpp"

namespace throng::detail {

/// The host memory that uploads are packed into, as a ring of chunks that are reused in turn. It grows, up to
/// `ContextOptions::staging_bytes`, only while the device lags behind. The first chunk is allocated at once, so an
/// upload can always go on by waiting.
class StagingRing {
 public:
  explicit StagingRing(Gpu& gpu);

  [[nodiscard]] const Allocation& chunk() const noexcept { return chunks_[current_].memory; }
  /// Whether the device has read everything that was put in the current chunk.
  [[nodiscard]] bool chunk_is_idle() noexcept { return gpu_.queue.finished(chunks_[current_].ticket); }
  /// Says that the commands recorded so far read the current chunk.
  void note_use() noexcept { chunks_[current_].ticket = gpu_.queue.ticket(); }
  /// Makes an idle chunk the current one. It may submit, and may wait.
  void advance();

 private:
  struct Chunk {
    Allocation memory;
    Ticket ticket = 0;
  };

  bool grow();

  Gpu& gpu_;
  std::uint64_t chunk_bytes_;
  std::size_t max_chunks_;
  std::vector<Chunk> chunks_;  // The one after the current is the oldest.
  std::size_t current_ = 0;
};

}  // namespace throng::detail
