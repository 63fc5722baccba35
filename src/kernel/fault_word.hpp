#pragma once

#include <optional>
#include <span>
#include <string>

#include "throng/gpu/buffer.hpp"

namespace throng::detail::kernel {

/// Where one system's runs on the device say that they did what would have thrown on the CPU. The word is on the host,
/// and is zero or one more than a message's number.
class FaultWord {
 public:
  /// Made at the first call.
  [[nodiscard]] const Buffer& buffer(Context& context);
  /// Throws if an earlier run has been seen to go wrong, once for all such runs.
  void report(std::span<const std::string> messages);

 private:
  std::optional<Buffer> buffer_;
};

}  // namespace throng::detail::kernel
