// The functions at which the walk stops because they have no body: C's math and memory functions, and the compiler's.

#include <limits>

#include "kernel/frontend/body.hpp"
#include "kernel/ir/math_functions.hpp"

namespace throng::detail::frontend {
namespace {

using Values = std::span<const Value>;

Value math(ir::Emitter& out, llvm::StringRef name, std::vector<Value> arguments) {
  const Type type = out.type_of(arguments[0]);
  for (Value& argument : arguments) argument = out.convert(argument, type);
  return out.emit({.op = Op::math, .type = type, .operands = std::move(arguments), .text = name.str()});
}

std::optional<Value> float_function(ir::Emitter& out, llvm::StringRef name, Values arguments) {
  if (name == "nearbyint" || name == "roundeven" || name == "lrint" || name == "llrint") name = "rint";
  if (name == "lround" || name == "llround") name = "round";
  if (name == "scalbn") name = "ldexp";
  const Value x = arguments[0];
  if (name == "modf") {
    const Value whole = math(out, "trunc", {x});
    out.store(arguments[1], whole);
    const Value rest =
        out.emit(Op::select, out.type_of(x),
                 {out.binary(Op::equal, x, whole), out.real(out.type_of(x), 0), out.binary(Op::subtract, x, whole)});
    return math(out, "copysign", {rest, x});
  }
  const ir::MathFunction* function = ir::find_math_function(name);
  if (function == nullptr || function->kind == ir::MathFunction::Kind::bits || function->arguments != arguments.size())
    return std::nullopt;
  return math(out, name, {arguments.begin(), arguments.end()});
}

std::optional<Value> float_test(ir::Emitter& out, llvm::StringRef name, Values arguments) {
  const Value x = arguments[0];
  const Type type = out.type_of(x);
  const auto size = [&] { return math(out, "fabs", {x}); };
  const auto is_finite = [&] {
    return out.binary(Op::less, size(), out.real(type, std::numeric_limits<double>::infinity()));
  };
  if (name == "isnan") return out.binary(Op::not_equal, x, x);
  if (name == "isinf") return out.binary(Op::equal, size(), out.real(type, std::numeric_limits<double>::infinity()));
  if (name == "isfinite") return is_finite();
  if (name == "isnormal") {
    const Value least =
        out.real(type, type == Type::f32 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min());
    return out.binary(Op::bit_and, is_finite(), out.binary(Op::less_equal, least, size()));
  }
  if (name == "signbit") {
    const Value bits = out.emit(type == Type::f32 ? Op::reinterpret : Op::high_word, Type::u32, {x});
    return out.binary(Op::shift_right, bits, out.word(31));
  }
  return std::nullopt;
}

std::optional<Value> integer_function(ir::Emitter& out, llvm::StringRef name, Values arguments) {
  const Value x = arguments[0];
  const Type type = out.type_of(x);
  if (name == "abs" || name == "labs" || name == "llabs")
    return out.emit(Op::select, type,
                    {out.binary(Op::less, x, out.constant(type, 0)), out.emit(Op::negate, type, {x}), x});
  name = name.rtrim("lg");
  if (name != "popcount" && name != "clz" && name != "ctz") return std::nullopt;
  std::vector<Value> words;
  out.append_words(x, words);
  if (name == "clz") std::ranges::reverse(words);
  Value count = math(out, name, {words[0]});
  if (words.size() == 2) {
    const Value both = out.binary(Op::add, count, math(out, name, {words[1]}));
    count = name == "popcount"
                ? both
                : out.emit(Op::select, Type::u32, {out.binary(Op::equal, words[0], out.word(0)), both, count});
  } else if (name == "clz") {
    count = out.binary(Op::subtract, count, out.word(32 - 8 * ir::size_of(type)));
  }
  if (arguments.size() == 1) return count;
  return out.emit(Op::select, Type::u32, {out.convert(x, Type::boolean), count, out.convert(arguments[1], Type::u32)});
}

/// The standard library copies, fills and compares arrays of numbers with these.
std::optional<Value> memory_function(Body& body, llvm::StringRef name, Values arguments,
                                     const clang::CallExpr* expression) {
  ir::Emitter& out = body.out;
  const bool copies = name == "memcpy" || name == "memmove";
  if (!copies && name != "memset" && name != "memcmp") return std::nullopt;
  std::uint32_t unit = 1;
  if (copies && expression != nullptr) {
    const auto alignment = [&](unsigned which) {
      const clang::QualType type = expression->getArg(which)->IgnoreParenImpCasts()->getType();
      return type->isNullPtrType() ? 1 : body.source.alignment(type->isPointerType() ? type->getPointeeType() : type);
    };
    unit = std::min({alignment(0), alignment(1), 4u});
  }
  const Value bytes = out.convert(arguments[2], Type::u32);
  const Value result = out.local(4);
  out.store(result, out.constant(Type::i32, 0));
  const auto run = [&](std::uint32_t size) {
    const Type type = ir::unsigned_of_size(size);
    out.count_up(out.binary(Op::divide, bytes, out.word(size)), [&](Value i) {
      Value offset = out.binary(Op::multiply, i, out.word(size));
      if (name == "memmove") {
        const Value mirrored = out.binary(Op::subtract, out.binary(Op::subtract, bytes, out.word(size)), offset);
        offset = out.emit(Op::select, Type::u32, {out.binary(Op::less, arguments[1], arguments[0]), mirrored, offset});
      }
      const auto at = [&](Value pointer) {
        return out.emit(Op::advance, Type::pointer, {pointer, out.convert(offset, Type::i32)});
      };
      if (name != "memcmp")
        return out.store(at(arguments[0]), copies ? out.load(type, at(arguments[1])) : out.convert(arguments[1], type));
      const Value first = out.convert(out.load(type, at(arguments[0])), Type::i32);
      const Value difference =
          out.binary(Op::subtract, first, out.convert(out.load(type, at(arguments[1])), Type::i32));
      const Value earlier = out.load(Type::i32, result);
      out.store(result, out.emit(Op::select, Type::i32, {out.convert(earlier, Type::boolean), earlier, difference}));
    });
  };
  const Value is_whole = out.binary(Op::equal, out.binary(Op::bit_and, bytes, out.word(unit - 1)), out.word(0));
  out.branch(is_whole, [&] { run(unit); }, [&] { run(1); });
  return name == "memcmp" ? out.load(Type::i32, result) : arguments[0];
}

std::optional<Value> failure(Body& body, const clang::FunctionDecl& function, const clang::CallExpr* expression) {
  if (!function.isNoReturn() || (function.hasBody() && !body.source.is_library(function))) return std::nullopt;
  const std::string name = function.getNameAsString();
  const bool is_assertion = name.find("assert") != std::string::npos && expression != nullptr;
  for (unsigned i = 0; is_assertion && i < expression->getNumArgs(); ++i) {
    // libstdc++ gives its condition last, and C first.
    const unsigned which = name.find("glibcxx") != std::string::npos ? expression->getNumArgs() - 1 - i : i;
    if (const auto* text = llvm::dyn_cast<clang::StringLiteral>(expression->getArg(which)->IgnoreParenImpCasts())) {
      body.fail(fmt::format("assert({}) failed", text->getBytes().str()));
      return ir::no_value;
    }
  }
  body.fail(fmt::format("it reached {}", function.getQualifiedNameAsString()));
  return ir::no_value;
}

std::optional<Value> call_by_name(Body& body, llvm::StringRef name, Values arguments,
                                  const clang::CallExpr* expression) {
  ir::Emitter& out = body.out;
  if (name == "is_constant_evaluated" || name == "constant_p") return out.constant(Type::boolean, 0);
  if (name == "assume" || name == "prefetch") return ir::no_value;
  if (arguments.empty()) return std::nullopt;
  for (const char* same : {"move", "forward", "forward_like", "move_if_noexcept", "as_const", "addressof",
                           "__addressof", "launder", "expect", "expect_with_probability", "assume_aligned"}) {
    if (name == same) return arguments[0];
  }
  const Type type = out.type_of(arguments[0]);
  if (type == Type::pointer) return memory_function(body, name, arguments, expression);
  if (!ir::is_float(type)) return integer_function(out, name, arguments);
  for (const llvm::StringRef plain : {name, name.ends_with("f") ? name.drop_back() : name}) {
    if (const auto value = float_test(out, plain, arguments)) return value;
    if (const auto value = float_function(out, plain, arguments)) return value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Value> call_built_in(Body& body, const clang::FunctionDecl& function, Values arguments,
                                   const clang::CallExpr* expression) {
  if (const auto failed = failure(body, function, expression)) return failed;
  const bool is_built_in =
      function.getBuiltinID() != 0 || (function.isExternC() && !function.hasBody() && body.source.is_library(function));
  if (function.getIdentifier() == nullptr || (!is_built_in && mark_of(function) != "math")) return std::nullopt;
  llvm::StringRef name = function.getName();
  name.consume_front("__builtin_");
  const Type type = expression != nullptr ? body.type_of(*expression) : body.source.scalar(function.getReturnType());
  if (const std::optional<Value> value = call_by_name(body, name, arguments, expression))
    return *value != ir::no_value ? body.out.convert(*value, type) : *value;

  // Such as the ones that give infinity and NaN.
  clang::Expr::EvalResult result;
  if (expression == nullptr || type == Type::none || !expression->EvaluateAsRValue(result, body.source.ast))
    return std::nullopt;
  const auto bits = bits_of(result.Val, body.source);
  return bits ? std::optional(body.out.constant(type, *bits)) : std::nullopt;
}

}  // namespace throng::detail::frontend
