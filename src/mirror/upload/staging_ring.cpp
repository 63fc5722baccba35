#include "mirror/upload/staging_ring.hpp"

#include <algorithm>

namespace throng::detail {

StagingRing::StagingRing(Gpu& gpu)
    : gpu_(gpu),
      chunk_bytes_(std::min<std::uint64_t>(gpu.options.staging_bytes / 4, 4 << 20) / Allocator::granule *
                   Allocator::granule),
      max_chunks_(gpu.options.staging_bytes / chunk_bytes_) {
  chunks_.reserve(max_chunks_);
  chunks_.push_back({gpu_.allocator.allocate(MemoryKind::host, chunk_bytes_, "upload staging")});
}

void StagingRing::advance() {
  // The device drains one half of the ring while the CPU fills the other.
  const auto unsent = [this](const Chunk& chunk) { return chunk.ticket > gpu_.queue.submitted(); };
  if (static_cast<std::size_t>(std::ranges::count_if(chunks_, unsent)) >= max_chunks_ / 2) gpu_.commands.submit();

  const Ticket oldest = chunks_[(current_ + 1) % chunks_.size()].ticket;
  if (!gpu_.queue.finished(oldest) && !grow()) gpu_.commands.wait(oldest);
  current_ = (current_ + 1) % chunks_.size();
}

bool StagingRing::grow() {
  if (chunks_.size() == max_chunks_) return false;
  try {
    Allocation memory = gpu_.allocator.allocate(MemoryKind::host, chunk_bytes_, "upload staging");
    chunks_.insert(chunks_.begin() + static_cast<std::ptrdiff_t>(current_ + 1), {std::move(memory)});
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    return false;
  }
}

}  // namespace throng::detail
