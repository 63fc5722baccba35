#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace throng::detail::ir {

/// A function that a `math` instruction can name. Its arguments and its result all have one type.
struct MathFunction {
  enum class Kind : std::uint8_t {
    bits,     ///< Of `u32`s. A GPU has it.
    native,   ///< Of floats. A GPU has it, and it is exact.
    fast,     ///< Of `f32`s. It is a GPU's own rough form of what is named after `fast_`, and on the CPU the usual one.
    library,  ///< Of floats. src/kernel/math computes it, alike on both processors.
  };

  std::string_view name;  ///< C's, where C has it.
  std::uint32_t arguments = 1;
  Kind kind = Kind::library;
};

// clang-format off
inline constexpr MathFunction math_functions[] = {
    // The last two give 32 for zero.
    {"popcount", 1, MathFunction::Kind::bits}, {"multiply_high", 2, MathFunction::Kind::bits},
    {"clz", 1, MathFunction::Kind::bits}, {"ctz", 1, MathFunction::Kind::bits},

    {"fabs", 1, MathFunction::Kind::native}, {"floor", 1, MathFunction::Kind::native},
    {"ceil", 1, MathFunction::Kind::native}, {"trunc", 1, MathFunction::Kind::native},
    {"rint", 1, MathFunction::Kind::native},

    {"fast_divide", 2, MathFunction::Kind::fast}, {"fast_sqrt", 1, MathFunction::Kind::fast},
    {"fast_inversesqrt", 1, MathFunction::Kind::fast}, {"fast_sin", 1, MathFunction::Kind::fast},
    {"fast_cos", 1, MathFunction::Kind::fast}, {"fast_exp", 1, MathFunction::Kind::fast},
    {"fast_exp2", 1, MathFunction::Kind::fast}, {"fast_log", 1, MathFunction::Kind::fast},
    {"fast_log2", 1, MathFunction::Kind::fast}, {"fast_pow", 2, MathFunction::Kind::fast},
    {"fast_fma", 3, MathFunction::Kind::fast},

    // The second argument of `ldexp` is a whole number.
    {"divide", 2}, {"fmod", 2}, {"remainder", 2}, {"sqrt"}, {"cbrt"}, {"hypot", 2}, {"fma", 3}, {"round"},
    {"copysign", 2}, {"fmin", 2}, {"fmax", 2}, {"fdim", 2}, {"nextafter", 2}, {"ldexp", 2},
    {"exp"}, {"exp2"}, {"expm1"}, {"log"}, {"log2"}, {"log10"}, {"log1p"}, {"pow", 2},
    {"sin"}, {"cos"}, {"tan"}, {"asin"}, {"acos"}, {"atan"}, {"atan2", 2},
    {"sinh"}, {"cosh"}, {"tanh"}, {"asinh"}, {"acosh"}, {"atanh"}, {"erf"}, {"erfc"}, {"lgamma"}, {"tgamma"},
};
// clang-format on

/// Null if there is none.
[[nodiscard]] constexpr const MathFunction* find_math_function(std::string_view name) noexcept {
  const auto* const found = std::ranges::find(math_functions, name, &MathFunction::name);
  return found != std::ranges::end(math_functions) ? found : nullptr;
}

}  // namespace throng::detail::ir
