#pragma once

#include <list>
#include <vector>

#include "ecs/storage/column_slice.hpp"

namespace throng::detail::ecs {

class Coherence;

/// Reads pages back from the device in the background, so that a later read need not wait. A page is copied into the
/// CPU's column (it *lands*) only if no dispatch, move or upload has changed it on the device meanwhile, so landing
/// never changes what a program sees.
class Prefetcher {
 public:
  explicit Prefetcher(Coherence& coherence) noexcept : coherence_(coherence) {}

  /// Records the download of those of these pages that are not on their way already.
  void send(std::span<const ColumnSlice> slices);
  [[nodiscard]] bool idle() const noexcept { return in_flight_.empty(); }
  /// Never blocks.
  void land_finished() noexcept;
  /// Blocks until the transfer that a cell names has landed.
  void wait_for(std::uint32_t serial);

  /// Lets go of the pages that will not land, whose cells may then be destroyed.
  void prune() noexcept;
  void drop_all() noexcept;
  /// The same when the device has failed, and may yet write to their staging memory.
  void abandon_all() noexcept;

 private:
  struct Entry {
    ColumnSlice slice;
    std::uint64_t flushes = 0;
  };
  /// One download and the pages in it.
  struct Transfer {
    Transfer(Gpu& gpu, Gather& gather) : download(gpu, gather) {}

    Download download;
    std::vector<Entry> entries;
    std::uint32_t serial = 0;
  };

  void retire_oldest() noexcept;

  Coherence& coherence_;
  std::list<Transfer> in_flight_;  // Oldest first.
  std::list<Transfer> spare_;
  std::uint32_t serial_ = 0;
};

}  // namespace throng::detail::ecs
