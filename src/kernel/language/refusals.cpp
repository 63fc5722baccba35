#include <algorithm>

#include <fmt/core.h>

#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

struct Slip {
  std::string_view words;
  std::string_view advice;
};

constexpr Slip slips[] = {
    {"auto decltype", "write the type instead"},
    {"double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4 dquat", "write float, or a type made of floats, instead"},
    {"size_t ptrdiff_t uintptr_t", "write uint or int instead"},
    {"long", "write int or std::int64_t instead"},
    {"char short int8_t uint8_t int16_t uint16_t", "write int or uint instead"},
    {"static thread_local", "write constexpr for a constant, and keep state in a component or a resource"},
    {"volatile mutable extern register", "leave it out"},
    {"new delete malloc free", "write a local variable, or spawn and destroy entities through Commands"},
    {"throw try catch", "return a flag, or report through Events"},
    {"goto", "write a loop, break, continue or return instead"},
    {"printf fprintf puts cout cerr clog assert",
     "run the kernel on the CPU under a debugger, or report through Events"},
    {"nullptr NULL this", "kernels have no pointers; write Entity{} for no entity, or take an Optional"},
    {"reinterpret_cast const_cast dynamic_cast bit_cast", "write static_cast, floatBitsToUint or uintBitsToFloat"},
    {"sizeof alignof offsetof typeid", "keep the result in a constexpr uint in an ordinary header"},
    {"template typename", "write an overload for each type instead"},
    {"struct class union enum typedef using namespace", "declare this outside the function"},
    {"asm co_await co_return co_yield operator", "leave it out"},
    {"M_PI", "it is a double; write std::numbers::pi_v<float> instead"},
    {"fabs fabsf sqrtf sinf cosf tanf powf floorf ceilf roundf expf logf fminf fmaxf fmin fmax atan2f fmodf",
     "write abs, sqrt, min and so on, which take floats and vectors"},
};

}  // namespace

void Translator::check_name(const Name& name) const {
  if (outline_.is_macro(name.last)) {
    refuse(name.token, fmt::format("'{}' is a macro, which the GPU does not see; write a constexpr constant or a "
                                   "THRONG_KERNEL function instead",
                                   name.last));
  }
  if (!name.may_be_built_in() || outline_.find(context_.scope, name) != nullptr) return;
  for (const Slip& slip : slips) {
    if (is_one_of(name.last, slip.words)) {
      refuse(name.token, fmt::format("kernels cannot use '{}'; {}", name.spelling, slip.advice));
    }
  }
}

void Translator::check_aliases(const Name& name, const Function& callee, const Values& values, std::size_t changed) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Written& other = callee.parameters[i].written;
    const auto is_changed = [&](const Place& place) { return overlap(values[changed].place, place); };
    const bool may_be_it = is_changed(values[i].place) || std::ranges::any_of(values[i].choices, is_changed);
    if (i != changed && (other.is_reference || other.is_inout()) && may_be_it) {
      refuse(name.token, fmt::format("arguments {} and {} of '{}' may be the same variable, which C++ shares and the "
                                     "GPU copies; pass a copy for one of them",
                                     std::min(i, changed) + 1, std::max(i, changed) + 1, name.spelling));
    }
  }
}

void Translator::check_method(const Type& type, const Token& name) {
  if (name == "find") refuse(name, "kernels have no pointers; write has(entity), then get(entity)");
  if (type.is(Kind::library)) return;
  if (name == "length") refuse(name, "v.length() counts lanes; write length(v) instead");
  if (name.text.size() > 1 && name.text.find_first_not_of("xyzw") == std::string_view::npos) {
    refuse(name, fmt::format("kernels have no swizzles such as '.{}()'; write vec2(v.x, v.y)", name.text));
  }
  if (type.is_known()) {
    refuse(name, fmt::format("kernels cannot call member functions, such as {0}::{1}; write a THRONG_KERNEL function "
                             "{1} that takes the {0}",
                             type.name, name.text));
  }
  const auto surveyed = surveyed_types_.find(&type);
  if (surveyed != surveyed_types_.end() && name != "size") survey_.names[surveyed->second].method = name;
}

void Translator::refuse_operand() {
  const Token& token = in().peek();
  if (token == "[") refuse(token, "kernels have no lambdas; write a THRONG_KERNEL function instead");
  if (token == "*" || token == "&") {
    refuse(token, "kernels have no pointers; pass a reference, or keep an Entity or an index instead");
  }
  if (token == "{") refuse(token, "the type of these braces is not known here; write it before them");
  if (token.kind == Token::Kind::quoted) {
    refuse(token, "kernels have no strings or characters; write a number or an enum instead");
  }
  in().unexpected("an expression");
}

}  // namespace throng::detail::kernel
