#include "kernel/math/native.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "kernel/math/library.hpp"

namespace throng::detail::math {
namespace {

template <class T, T (*function)(T)>
T with_three(T a, T /*b*/, T /*c*/) {
  return function(a);
}
template <class T, T (*function)(T, T)>
T with_three(T a, T b, T /*c*/) {
  return function(a, b);
}
template <class T, T (*function)(T, T, T)>
T with_three(T a, T b, T c) {
  return function(a, b, c);
}

}  // namespace

template <class T>
NativeFunction<T> find_native(std::string_view name) noexcept {
  using Entry = std::pair<std::string_view, NativeFunction<T>>;
  static constexpr Entry entries[] = {
      {"divide", with_three<T, exported::divide>},
      {"fmod", with_three<T, exported::fmod>},
      {"remainder", with_three<T, exported::remainder>},
      {"sqrt", with_three<T, exported::sqrt>},
      {"cbrt", with_three<T, exported::cbrt>},
      {"hypot", with_three<T, exported::hypot>},
      {"fma", with_three<T, exported::fma>},
      {"round", with_three<T, exported::round>},
      {"copysign", with_three<T, exported::copysign>},
      {"fmin", with_three<T, exported::fmin>},
      {"fmax", with_three<T, exported::fmax>},
      {"fdim", with_three<T, exported::fdim>},
      {"nextafter", with_three<T, exported::nextafter>},
      {"ldexp", with_three<T, exported::ldexp>},
      {"exp", with_three<T, exported::exp>},
      {"exp2", with_three<T, exported::exp2>},
      {"expm1", with_three<T, exported::expm1>},
      {"log", with_three<T, exported::log>},
      {"log2", with_three<T, exported::log2>},
      {"log10", with_three<T, exported::log10>},
      {"log1p", with_three<T, exported::log1p>},
      {"pow", with_three<T, exported::pow>},
      {"sin", with_three<T, exported::sin>},
      {"cos", with_three<T, exported::cos>},
      {"tan", with_three<T, exported::tan>},
      {"asin", with_three<T, exported::asin>},
      {"acos", with_three<T, exported::acos>},
      {"atan", with_three<T, exported::atan>},
      {"atan2", with_three<T, exported::atan2>},
      {"sinh", with_three<T, exported::sinh>},
      {"cosh", with_three<T, exported::cosh>},
      {"tanh", with_three<T, exported::tanh>},
      {"asinh", with_three<T, exported::asinh>},
      {"acosh", with_three<T, exported::acosh>},
      {"atanh", with_three<T, exported::atanh>},
      {"erf", with_three<T, exported::erf>},
      {"erfc", with_three<T, exported::erfc>},
      {"lgamma", with_three<T, exported::lgamma>},
      {"tgamma", with_three<T, exported::tgamma>},
  };
  const auto* const found = std::ranges::find(entries, name, &Entry::first);
  return found != std::end(entries) ? found->second : nullptr;
}

template NativeFunction<float> find_native(std::string_view name) noexcept;
template NativeFunction<double> find_native(std::string_view name) noexcept;

}  // namespace throng::detail::math
