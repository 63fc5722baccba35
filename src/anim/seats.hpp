#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "throng/anim/crowd.hpp"
#include "throng/gpu/buffer.hpp"

#include "anim/passes.hpp"

namespace throng::detail {

/// A fixed number of poses, which the GPU lends to the characters that cullers see. A character keeps its seat for as
/// long as it is seen, so that its pose can outlast a frame, for history and for intervals.
class Seats {
 public:
  /// Gives `poses` a row for each seat.
  Seats(Context& context, Passes& passes, std::uint32_t count, Mirror& poses, const std::string& subject);

  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  /// A word a seat: one more than its character's row, or zero.
  [[nodiscard]] DeviceAddress holders() const noexcept { return words_.address(); }
  [[nodiscard]] Use use() const noexcept { return words_.use(Access::write); }

  /// Frees the seats of characters that are gone or unseen, and gives free ones to those that are seen.
  void assign(const RigView& rig, std::span<const Use> uses) const;

 private:
  std::uint32_t count_;
  const Pipeline& pipeline_;
  Buffer words_;  // The holders, a stack of the free seats, and its height.
};

}  // namespace throng::detail
