#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "throng/gpu/pipeline.hpp"

namespace throng::detail {

/// Makes each of a crowd's pipelines when it is first needed, and keeps it for the other rigs, cullers and skinners.
class PipelineSet {
 public:
  explicit PipelineSet(Context& context) : context_(context) {}

  [[nodiscard]] Context& context() const noexcept { return context_; }
  /// A name always comes with the same code.
  [[nodiscard]] const Pipeline& get(const std::string& name, std::span<const std::uint32_t> spirv,
                                    const std::vector<std::uint32_t>& constants = {}) {
    const PipelineOptions options{.name = name, .spirv = spirv, .constants = constants};
    return pipelines_.try_emplace({name, constants}, context_, options).first->second;
  }

 private:
  Context& context_;
  std::map<std::pair<std::string, std::vector<std::uint32_t>>, Pipeline> pipelines_;  // By name and constants.
};

}  // namespace throng::detail
