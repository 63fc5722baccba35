#include <algorithm>

#include <fmt/core.h>

#include "core/schema/glsl_name.hpp"
#include "kernel/language/translator.hpp"

namespace throng::detail::kernel {
namespace {

/// The state behind a parameter whose calls give different results in a different order; empty for other types.
Place hidden_state(const Type& type) {
  if (!is_one_of(type.family, "Random Commands Events")) return {};
  return {"#" + type.family};
}

/// 0 where C++ has no conversion, 1 where it has or may have one, and 2 for the same type.
int match(const Type& from, const Type& to) {
  if (!from.is_known() || !to.is_known()) return 1;
  if (from.name == to.name) return 2;
  if (to.name == "Entity") return from.member("entity") != nullptr && !from.schema ? 1 : 0;
  const bool converts = from.is(Type::Kind::scalar) || from.is(Type::Kind::vector) || from.is(Type::Kind::library);
  return from.kind == to.kind && converts ? 1 : 0;
}

/// Unknown where the layer that defines the method may return anything; GLSL's compiler then checks its use.
const Type& method_result(TypeTable& types, const Type& object, std::string_view method) {
  if (is_one_of(method, "has contains")) return types.scalar(Scalar::boolean);
  if (method == "get" && is_one_of(object.family, "Lookup Before Array Rows") && !object.arguments.empty()) {
    return *object.arguments.back();
  }
  if (method == "size" && object.family == "Array") return types.scalar(Scalar::uint32);
  if (object.family != "Random") return types.unknown();
  if (is_one_of(method, "bits below")) return types.scalar(Scalar::uint32);
  if (is_one_of(method, "uniform2 uniform3")) return types.vector(Scalar::float32, method == "uniform2" ? 2 : 3);
  return method == "uniform" ? types.scalar(Scalar::float32) : types.unknown();
}

}  // namespace

/// Braces take their type from the parameter, if the candidates agree on it.
Translator::Values Translator::arguments(std::span<Function* const> candidates) {
  Values values;
  in().expect("(");
  while (!in().accept(")")) {
    if (!values.empty()) in().expect(",");
    const Type* expected = nullptr;
    bool agree = true;
    for (const Function* candidate : candidates) {
      if (values.size() >= candidate->parameters.size()) continue;
      const Type* type = candidate->parameters[values.size()].written.type;
      agree &= expected == nullptr || expected->name == type->name;
      expected = type;
    }
    values.push_back(expected != nullptr && agree && in().peek() == "{" ? braces(*expected) : expression());
  }
  return values;
}

/// The overloads that C++ sees at the call.
std::vector<Translator::Function*> Translator::candidates_for(const Name& name, const Outline::Overloads& overloads) {
  std::vector<Function*> candidates;
  bool has_prototype = false;
  for (const Declaration& declaration : overloads) {
    const bool is_earlier = declaration.name_position < name.position;
    if (is_earlier && declaration.kind == Declaration::Kind::unmarked_function) {
      refuse(name.token,
             fmt::format("C++ may call the '{}' on line {}, which the GPU lacks; define it with THRONG_KERNEL, "
                         "or rename it",
                         name.last, outline_.tokens()[declaration.name_position].line));
    }
    has_prototype |= is_earlier && declaration.kind == Declaration::Kind::prototype;
    if (declaration.kind == Declaration::Kind::function && (is_earlier || has_prototype)) {
      candidates.push_back(&function(declaration));
    }
  }
  return candidates;
}

Value Translator::call(const Name& name) {
  const bool is_built_in = is_built_in_function(name);
  const Outline::Overloads* found = outline_.find(context_.scope, name);
  if (found == nullptr && !is_built_in && name.qualifier() != "std") found = outline_.find_anywhere(name);
  std::vector<Function*> candidates;
  if (found != nullptr) candidates = candidates_for(name, *found);
  if (candidates.empty() && !is_built_in) {
    refuse(name.token, fmt::format("'{0}' is not a function that the GPU has; define it with THRONG_KERNEL above here, "
                                   "or in a header that this one includes. If it is a type, write {0}{{...}}",
                                   name.spelling));
  }

  Values values = arguments(candidates);
  charge(candidates.size() * values.size() * 16);
  const auto fit = [&](const Function* candidate) {
    int worst = candidate->parameters.size() == values.size() ? 2 : 0;
    for (std::size_t i = 0; worst > 0 && i < values.size(); ++i) {
      worst = std::min(worst, match(*values[i].type, *candidate->parameters[i].written.type));
    }
    return worst;
  };
  int best = 0;
  for (const Function* candidate : candidates) best = std::max(best, fit(candidate));
  // A global function and a built-in one of the same name are overloads, and one in a namespace hides the built-in.
  if (is_built_in && (best == 0 || (best == 1 && found->front().scope.empty()))) {
    const bool all_known = std::ranges::all_of(values, [](const Value& value) { return value.type->is_known(); });
    if (best == 0 || all_known) return call_built_in(name, values);
    if (names_ == nullptr) return combine(name.token, name.spelling, types_.unknown(), values);
  }
  if (best == 0) refuse(name.token, fmt::format("no '{}' takes these {} arguments", name.spelling, values.size()));
  std::erase_if(candidates, [&](const Function* candidate) { return fit(candidate) < best; });
  return call_function(name, candidates, std::move(values));
}

/// With several candidates left, GLSL chooses, and the checks assume the worst of them.
Value Translator::call_function(const Name& name, std::span<Function* const> candidates, Values values) {
  const Function& first = *candidates.front();
  const bool is_certain = candidates.size() == 1;
  const Type* result_type = first.result;
  for (Function* candidate : candidates) {
    if (candidate->glsl != first.glsl) {
      refuse(name.token,
             fmt::format("several '{}' could take these arguments; cast each to its parameter's type", name.last));
    }
    reach(*candidate);
    if (candidate->result->glsl != first.result->glsl) result_type = &types_.unknown();
  }
  if (is_certain && context_.function != nullptr) {
    context_.function->callees.emplace(first.declaration->name_position, name.token);
  }

  std::set<Place> writes;
  std::string list;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto is_inout = [&](const Function* candidate) { return candidate->parameters[i].written.is_inout(); };
    const Written& written = first.parameters[i].written;
    if (const Place state = hidden_state(*values[i].type); !state.empty()) writes.insert(state);
    if (!std::ranges::any_of(candidates, is_inout)) {
      if (is_certain) values[i] = convert(name.token, std::move(values[i]), *written.type);
    } else if (is_certain || values[i].is_writable) {
      writes.merge(modified(name.token, values[i], {}).effects.writes);
      check_aliases(name, first, values, i);
    }
    if (!written.type->is(Kind::filter)) list.append(list.empty() ? "" : ", ").append(values[i].text);
  }
  Value result = combine(name.token, fmt::format("{}({})", first.glsl, list), *result_type, values);
  result.is_constant = false;
  result.effects.writes.merge(writes);
  return result;
}

Value Translator::call_method(Value object, const Token& name) {
  const Type& type = *object.type;
  if (type.family == "Commands" && is_one_of(name.text, "spawn add set remove")) return command(object, name);
  Values values;
  if (is_one_of(type.family, "Events Sum Min Max") && !type.arguments.empty()) {
    in().expect("(");
    values.push_back(initialiser(*type.arguments.back()));
    in().expect(")");
  } else {
    values = arguments();
  }
  if (type.is(Kind::array) && name == "size" && values.empty()) {
    return {.text = integer_literal(Scalar::uint32, type.count()),
            .type = &types_.scalar(Scalar::uint32),
            .is_constant = true,
            .integer = type.count()};
  }
  check_method(type, name);
  if (values.empty() && name == "get") {
    // As the index of an array of one, the check leaves a place that can be written.
    const std::string check = is_one_of(type.family, "Optional Via Up") ? "[throng_require(" + object.text + ")]" : "";
    Value value = field(std::move(object), {.text = "throng_value"});
    value.text += check;
    return value;
  }

  const Type& result_type = method_result(types_, type, name.text);
  for (Value& value : values) value = as_entity(std::move(value));
  values.insert(values.begin(), std::move(object));
  std::string text = values.size() == 1 && name == "has"
                         ? values[0].text + ".throng_has"
                         : fmt::format("{}({})", glsl_name("throng", name.text), comma_list(values));
  Value result = combine(name, std::move(text), result_type, values);
  result.is_constant &= names_ == nullptr && name == "size";
  if (const Place state = hidden_state(type); !state.empty()) result.effects.writes.insert(state);
  return result;
}

}  // namespace throng::detail::kernel
