#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"

namespace throng::detail {

/// Gives the jobs of a `DeviceAlgorithms` their pipelines, and keeps the scratch memory that they reuse.
class JobResources {
 public:
  enum class Scratch { sums, keys, values };
  /// Specialisation constants 1 and 2. Constant 0 is the workgroup's size.
  using Variant = std::array<std::uint32_t, 2>;

  JobResources(Context& context, std::string scratch_name);

  [[nodiscard]] Context& context() const noexcept { return *context_; }
  /// The number of elements that one workgroup takes.
  [[nodiscard]] std::uint32_t tile_size() const noexcept;
  [[nodiscard]] bool is_software() const noexcept { return is_software_; }

  /// `name` tells the shaders apart.
  const Pipeline& pipeline(std::string_view name, std::span<const std::uint32_t> spirv, Variant variant = {});
  /// Holds `words` or more, in whole quads. Its contents do not last from one job to the next.
  const Buffer& scratch(Scratch which, std::uint32_t words);

 private:
  std::shared_ptr<Context> context_;
  std::string scratch_name_;
  std::uint32_t group_size_;
  bool is_software_;
  std::array<std::optional<Buffer>, 3> scratch_;
};

}  // namespace throng::detail
