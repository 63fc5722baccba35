#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "throng/gpu/use.hpp"

namespace throng::detail {

/// Decides whether a command needs a barrier before it. Barriers are global: each orders everything before it against
/// everything after it, across submissions too. So one is needed exactly when a command conflicts with another since
/// the last barrier, which means that both use one resource and at least one writes it.
class BarrierPlanner {
 public:
  [[nodiscard]] bool conflicts(std::span<const Use> uses) const noexcept {
    return std::ranges::any_of(uses, [this](const Use& use) {
      return use.resource->write_epoch == epoch_ || (use.access == Access::write && use.resource->read_epoch == epoch_);
    });
  }

  /// Whether anything was written since the last barrier.
  [[nodiscard]] bool has_writes() const noexcept { return write_epoch_ == epoch_; }

  void note(std::span<const Use> uses) noexcept {
    for (const Use& use : uses) {
      if (use.access == Access::write) {
        write_epoch_ = use.resource->write_epoch = epoch_;
      } else {
        use.resource->read_epoch = epoch_;
      }
    }
  }

  void note_barrier() noexcept { ++epoch_; }
  [[nodiscard]] std::uint64_t epoch() const noexcept { return epoch_; }

 private:
  std::uint64_t epoch_ = 1;
  std::uint64_t write_epoch_ = 0;
};

}  // namespace throng::detail
