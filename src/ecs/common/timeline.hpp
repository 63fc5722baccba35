#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace throng::detail::ecs {

/// How far a world's simulation has come, and what its random numbers depend on. A snapshot keeps all of it.
struct Timeline {
  std::uint64_t tick = 0;  ///< Steps of the default schedule.
  std::uint64_t seed = 0;
  /// How often the system or kernel of each name has drawn random numbers in this tick. Zero is the same as no entry.
  std::map<std::string, std::uint64_t, std::less<>> random_runs;
};

}  // namespace throng::detail::ecs
