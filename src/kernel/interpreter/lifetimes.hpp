#pragma once

#include <vector>

#include "kernel/ir/form.hpp"

namespace throng::detail::kernel {

/// Says how long each value of a flat function needs its register, so that the interpreter can use few.
class Lifetimes {
 public:
  explicit Lifetimes(const ir::Function& function);

  /// Whether it is used outside its region. A lane may then need it after the instruction has run for other lanes, so
  /// it has a register of its own, of which only the active lanes are written.
  [[nodiscard]] bool escapes(ir::Value value) const { return escapes_[value]; }
  /// The value whose register it is in: itself, unless it only takes another's bits.
  [[nodiscard]] ir::Value owner(ir::Value value) const;
  /// The owners that are not needed once this instruction, with all that is inside it, has run.
  [[nodiscard]] const std::vector<ir::Value>& ending_at(ir::Value value) const { return ending_[value]; }

 private:
  static constexpr std::uint32_t closed = UINT32_MAX;

  void walk(const ir::Region& region);

  const ir::Function& function_;
  std::vector<bool> escapes_;
  std::vector<ir::Value> last_use_;  // The last instruction of its own region that uses it, or holds one that does.
  std::vector<std::vector<ir::Value>> ending_;
  std::vector<std::uint32_t> depths_;  // Of the values that have been made in the regions around the walk.
  std::vector<ir::Value> path_;        // The instruction that the walk is at in each of those.
};

}  // namespace throng::detail::kernel
