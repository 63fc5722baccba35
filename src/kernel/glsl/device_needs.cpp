#include "kernel/glsl/device_needs.hpp"

#include "core/fail.hpp"

namespace throng::detail::kernel {
namespace {

/// The first instruction that computes in either type.
const ir::Instruction* first_use(const ir::Function& function, ir::Type one, ir::Type other) {
  const auto has_type = [&](const ir::Instruction& each) { return each.type == one || each.type == other; };
  const auto found = std::ranges::find_if(
      function.instructions, [&](const ir::Instruction& each) { return has_type(each) && each.position.line != 0; });
  const auto any = found != function.instructions.end() ? found : std::ranges::find_if(function.instructions, has_type);
  return any != function.instructions.end() ? &*any : nullptr;
}

/// SPIR-V's numbers for the capability and for the mode.
std::string execution_mode(int capability, int mode, int bits) {
  return fmt::format("spirv_execution_mode(capabilities = [{}], {}, {});\n", capability, mode, bits);
}

}  // namespace

std::string declare_device_needs(const Form& form, const Adapter& adapter) {
  const ir::Function& function = form.module.functions[0];
  const ir::Instruction* const real = first_use(function, ir::Type::f64, ir::Type::f64);
  const ir::Instruction* const whole = first_use(function, ir::Type::i64, ir::Type::u64);
  const auto line = [&](const ir::Instruction& at) {
    return at.position.line != 0 ? fmt::format("{}:{}", form.module.files[at.position.file], at.position.line) : "it";
  };
  if (real != nullptr && adapter.features.shaderFloat64 == VK_FALSE) {
    fail(ErrorCode::unsupported, "{} computes in double, and {} lacks shaderFloat64; use float, and write 0.1f for 0.1",
         line(*real), adapter.info.name);
  }
  if (whole != nullptr && adapter.features.shaderInt64 == VK_FALSE) {
    fail(ErrorCode::unsupported,
         "{} computes in 64-bit integers, and {} lacks shaderInt64; use int or uint, also for size_t", line(*whole),
         adapter.info.name);
  }

  std::string text = "#extension GL_EXT_spirv_intrinsics : require\n";
  if (whole != nullptr) text += "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n";
  const VkPhysicalDeviceVulkan12Properties& controls = adapter.properties12;
  const auto ask = [&](int bits, VkBool32 keeps_specials, VkBool32 rounds_to_nearest) {
    if (keeps_specials == VK_TRUE) text += execution_mode(4466, 4461, bits);
    if (!form.is_exact) return;
    if (keeps_specials == VK_FALSE || rounds_to_nearest == VK_FALSE) {
      fail(ErrorCode::unsupported,
           "WorldOptions::exact_floats needs shaderSignedZeroInfNanPreserveFloat{0} and shaderRoundingModeRTEFloat{0}, "
           "and {1} lacks one; run this kernel on_cpu",
           bits, adapter.info.name);
    }
    text += execution_mode(4467, 4462, bits);
  };
  ask(32, controls.shaderSignedZeroInfNanPreserveFloat32, controls.shaderRoundingModeRTEFloat32);
  if (real != nullptr) ask(64, controls.shaderSignedZeroInfNanPreserveFloat64, controls.shaderRoundingModeRTEFloat64);
  return text;
}

}  // namespace throng::detail::kernel
