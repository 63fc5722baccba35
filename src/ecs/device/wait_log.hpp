#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "throng/core/error.hpp"
#include "throng/ecs/coherence.hpp"

namespace throng::detail::ecs {

/// The error that a strict world throws in place of waiting for the GPU. The work itself is valid, so commands that
/// meet it are kept for the next sync point.
class RefusedWait : public Error {
 public:
  explicit RefusedWait(const std::string& message) : Error(ErrorCode::invalid_state, message) {}
};

/// Counts a world's waits for the device, by who waited and for what. In strict mode it throws instead.
class WaitLog {
 public:
  /// One of the things that a wait is for.
  struct Part {
    std::string_view what;
    std::uint64_t bytes = 0;
  };

  explicit WaitLog(WorldStatistics& statistics) noexcept : statistics_(statistics) {}

  /// To be called before one wait. Throws if `strict`.
  void count(std::string_view who, std::span<const Part> parts);
  /// In the order of their first waits.
  [[nodiscard]] const std::vector<WaitInfo>& all() const noexcept { return all_; }

  bool strict = false;
  std::vector<Part> scratch;  ///< For callers.

 private:
  WorldStatistics& statistics_;
  std::vector<WaitInfo> all_;
};

}  // namespace throng::detail::ecs
