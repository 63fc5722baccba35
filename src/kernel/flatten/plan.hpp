#pragma once

#include <map>
#include <set>

#include "kernel/flatten/pointer.hpp"

namespace throng::detail::ir::flat {

/// Names an instruction together with the calls that lead to it, alike in every pass over a kernel.
using Site = std::uint64_t;

[[nodiscard]] constexpr Site site_within(Site outer, std::uint64_t step) noexcept {
  const auto scramble = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  };
  return scramble(scramble(outer + 0x9e3779b97f4a7c15) + step);
}

/// What passes over a kernel have learnt of it. Each starts by assuming the best of every object and loop. One that
/// finds an assumption about an object wrong corrects the plan and goes on, and its code is thrown away.
struct Plan {
  /// A number that a loop changes.
  struct Changed {
    Site object;
    std::uint32_t offset;
    Type type;
  };

  std::map<Site, Extent> in_memory;  ///< The part of an object that is indexed at run time.
  std::set<Site> really_copied;      ///< Objects that cannot be a view of what they are a copy of.
  /// Loops that are not unrolled. Remembering what they change spares nested ones from finding out again and again.
  std::map<Site, std::vector<Changed>> rolled;
  bool has_changed = false;
};

}  // namespace throng::detail::ir::flat
