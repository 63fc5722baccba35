#pragma once

#include <optional>

#include "throng/gpu/buffer.hpp"

#include "kernel/glsl/program.hpp"

namespace throng::detail::kernel {

/// Carries the lines that one system prints on the device to the standard output. Its buffer has the count of words
/// that were asked for, that of the lines that did not fit, and the end of those that did. Then come records in any
/// order: a row's number, the number of its `PrintSite`, and its words.
class PrintBuffer {
 public:
  /// Readies it for a run, and returns its address.
  [[nodiscard]] DeviceAddress open(Context& context, std::vector<Use>& uses);
  /// Waits for the run, and writes its lines in the order of their rows.
  void write_out(const Program& program) const;

 private:
  std::optional<Buffer> buffer_;
};

}  // namespace throng::detail::kernel
