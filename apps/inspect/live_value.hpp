#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "throng/core/function_ref.hpp"
#include "throng/core/schema.hpp"
#include "throng/mirror/reader.hpp"

namespace throng::apps {

/// An editor for one value that the GPU may be changing. It shows the newest answer to a request that it renews each
/// frame, and so never waits.
class LiveValue {
 public:
  using Ask = FunctionRef<Request(Reader& reader, std::span<std::byte> target)>;
  using Patch = FunctionRef<void(std::uint32_t offset, std::span<const std::byte> bytes)>;

  LiveValue(Context& context, Schema schema);

  /// Returns whether the user changed the value. If `patch` throws an `Error`, its message is shown.
  bool draw(Ask ask, Patch patch);

  /// What it shows, with any edit in it.
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_; }

 private:
  [[nodiscard]] bool edit(Patch patch);

  Schema schema_;
  std::vector<std::byte> bytes_;
  bool answered_ = false;
  Request first_;  // Followed until an answer has come.
  std::string refusal_;
  Reader reader_;
};

}  // namespace throng::apps
