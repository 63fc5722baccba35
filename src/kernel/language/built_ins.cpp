#include <algorithm>

#include <fmt/core.h>

#include "kernel/language/translator.hpp"

// The functions of throng/kernel/math.hpp.
namespace throng::detail::kernel {
namespace {

/// A result has the lanes of the widest argument, unless it says otherwise.
enum class Returns { same, floats, ints, uints, bools, one_float, one_bool, transposed };

struct BuiltIns {
  Returns returns;
  std::string_view names;
};

constexpr BuiltIns built_ins[] = {
    {Returns::same, "abs clamp inverse max min sign"},
    {Returns::floats,
     "acos asin atan atan2 ceil cos cosh cross degrees exp exp2 floor fmod fract intBitsToFloat inversesqrt log log2 "
     "mix mod normalize pow radians reflect refract round roundEven sin sinh smoothstep sqrt step tan tanh trunc "
     "uintBitsToFloat"},
    {Returns::ints, "bitCount findLSB findMSB floatBitsToInt"},
    {Returns::uints, "floatBitsToUint"},
    {Returns::bools, "equal greaterThan greaterThanEqual lessThan lessThanEqual notEqual"},
    {Returns::one_float, "determinant distance dot length"},
    {Returns::one_bool, "all any"},
    {Returns::transposed, "transpose"},
};

constexpr std::string_view quaternion_functions = "angleAxis conjugate mat3_cast mat4_cast slerp";

const BuiltIns* built_in_called(std::string_view name) {
  const auto* found = std::ranges::find_if(built_ins, [&](const BuiltIns& row) { return is_one_of(name, row.names); });
  return found != std::end(built_ins) ? found : nullptr;
}

const Type& built_in_result(TypeTable& types, Returns returns, std::span<const Value> values) {
  if (returns == Returns::one_float) return types.scalar(Scalar::float32);
  if (returns == Returns::one_bool) return types.scalar(Scalar::boolean);
  const Type* widest = values.front().type;
  for (const Value& value : values) {
    if (!value.type->schema) return types.unknown();
    if (value.type->count() > widest->count()) widest = value.type;
  }
  if (returns == Returns::same) return *widest;
  if (returns == Returns::transposed && widest->is(Type::Kind::matrix)) {
    return types.plain(Schema::matrix(widest->scalar(), widest->element->count(), widest->count()));
  }
  const Scalar lane = returns == Returns::ints    ? Scalar::int32
                      : returns == Returns::uints ? Scalar::uint32
                      : returns == Returns::bools ? Scalar::boolean
                                                  : Scalar::float32;
  return types.vector(lane, std::max(widest->count(), 1u));
}

}  // namespace

bool Translator::is_built_in_function(const Name& name) {
  return name.may_be_built_in() &&
         (built_in_called(name.last) != nullptr || is_one_of(name.last, quaternion_functions));
}

Value Translator::call_built_in(const Name& name, const Values& values) {
  if (values.empty()) refuse(name.token, fmt::format("'{}' needs arguments", name.spelling));
  if (is_one_of(name.last, quaternion_functions) || values[0].type->is(Kind::quaternion)) {
    return call_quaternion_function(name, values);
  }
  if (name.last == "abs" && name.qualifier().empty() &&
      (name.is_qualified() || !outline_.sees_float_abs(context_.scope))) {
    refuse(name.token,
           "this may be C's abs, which cuts a float's fraction off; write 'using namespace throng::kernel;' "
           "above it, or std::abs");
  }
  const Returns returns = built_in_called(name.last)->returns;
  const Type& first = *values[0].type;
  if (returns == Returns::floats && !name.last.ends_with("ToFloat") && first.schema &&
      first.scalar() != Scalar::float32) {
    refuse(name.token, fmt::format("C++ does not compute {} of {} in float; write float(...) around it, or a literal "
                                   "such as 2.0f",
                                   name.last, first.name));
  }
  const Type& type = built_in_result(types_, returns, values);
  if (name.last == "abs" && type.schema && type.scalar() == Scalar::uint32) {
    return combine(name.token, fmt::format("({})", comma_list(values)), type, values);
  }

  const std::string_view function = name.last == "atan" && values.size() == 2 ? "atan2" : name.last;
  const bool is_ours = is_one_of(function, "acos asin atan2 fmod pow round");
  if (is_ours) need(function == "asin" ? "acos" : function);
  const std::string text = fmt::format("{}{}({})", is_ours ? "throng_math_" : "", function, comma_list(values));
  Value result = combine(name.token, text, type, values);
  if (name.qualifier() == "std" && is_one_of(function, "clamp max min")) {
    for (const Value& value : values) result.add_choice(value);
  }
  // GLSL's compiler folds only some of its own functions.
  result.is_constant &= is_one_of(function, "abs clamp max min sqrt");
  if (values.size() == 2 && is_one_of(function, "min max") && values[0].integer >= 0 && values[1].integer >= 0) {
    result.integer = function == "min" ? std::min(values[0].integer, values[1].integer)
                                       : std::max(values[0].integer, values[1].integer);
  }
  return result;
}

Value Translator::call_quaternion_function(const Name& name, const Values& values) {
  if (!is_one_of(name.last, quaternion_functions) && !is_one_of(name.last, "dot inverse length normalize")) {
    refuse(name.token, fmt::format("'{}' takes no quaternion in a kernel; write slerp, or use the lanes", name.last));
  }
  need(name.last == "slerp" ? "slerp" : "quat");
  const std::string_view type = name.last.starts_with("mat")         ? name.last.substr(0, 4)
                                : is_one_of(name.last, "dot length") ? "float"
                                                                     : "quat";
  const std::string text = fmt::format("throng_quat_{}({})", name.last, comma_list(values));
  Value result = combine(name.token, text, *types_.built_in(type), values);
  result.is_constant = false;
  return result;
}

}  // namespace throng::detail::kernel
