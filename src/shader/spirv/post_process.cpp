#include "shader/spirv/post_process.hpp"

#include <string>

#include <spirv-tools/optimizer.hpp>

#include "core/fail.hpp"
#include "shader/spirv/passes.hpp"

namespace throng::detail::spirv_passes {
namespace {

std::vector<std::uint32_t> optimise(std::span<const std::uint32_t> words, std::string_view name) {
  std::string messages;
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  optimizer.SetMessageConsumer([&messages](spv_message_level_t /*level*/, const char* /*source*/,
                                           const spv_position_t& /*position*/,
                                           const char* message) { (messages += '\n') += message; });
  optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass()).RegisterPerformancePasses();
  // The optimiser validates its input. These are the allowances that shaderc gives it.
  spvtools::ValidatorOptions rules;
  rules.SetSkipBlockLayout(true);
  rules.SetRelaxLogicalPointer(true);
  rules.SetBeforeHlslLegalization(true);
  std::vector<std::uint32_t> optimised;
  if (!optimizer.Run(words.data(), words.size(), &optimised, rules, false)) {
    fail(ErrorCode::compile_failed, "{} compiles to SPIR-V that cannot be optimised:{}", name, messages);
  }
  return optimised;
}

}  // namespace

std::vector<std::uint32_t> post_process(std::span<const std::uint32_t> words, const ShaderSource& source) {
  Module compiled(words);
  correct_store_alignments(compiled);
  if (source.check_indices && !check_indices(compiled)) {
    fail(ErrorCode::invalid_argument,
         "{} asks for checked indices, so it must define and call uint throng_checked_index(const uint, const uint)",
         source.name);
  }
  leave_loops_after_failure(compiled);
  if (source.precise_floats) make_floats_precise(compiled);
  Module optimised(optimise(compiled.words(), source.name));
  select_push_constants(optimised);
  remove_local_layouts(optimised);
  return optimised.words();
}

}  // namespace throng::detail::spirv_passes
