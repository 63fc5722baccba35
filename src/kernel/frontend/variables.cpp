// Local variables, and constants from anywhere.

#include <clang/AST/DeclTemplate.h>

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

/// A smaller `const` local is as cheap to make as to look up.
constexpr std::uint32_t least_table_size = 65;

Value table_pointer(Body& body, std::uint32_t number) { return body.out.emit({Op::table, Type::pointer, {}, number}); }

/// Its place in a table, if Clang can work its value out.
std::optional<Value> evaluated(Body& body, const clang::VarDecl& variable) {
  const std::optional<std::uint32_t> number = body.translation.table(variable);
  if (!number) return std::nullopt;
  const Value table = table_pointer(body, *number);
  return variable.getType()->isReferenceType() ? body.out.load(Type::pointer, table) : table;
}

Value make_local(Body& body, const clang::VarDecl& variable, const clang::Expr* initialiser) {
  const clang::QualType type = variable.getType();
  if (type->isReferenceType()) return evaluate(body, *initialiser);
  if (refuse_object(body, type)) return body.refuse({}, Type::pointer);
  const Value place = body.places[&variable] =
      variable.isNRVOVariable() ? body.result : body.local(type, variable.getName());
  if (initialiser != nullptr) initialise(body, place, *initialiser);
  return place;
}

/// A variable that is not the function's own: a global, a static, or a constant that a lambda need not capture.
Value place_of_constant(Body& body, const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  const std::string name = variable.getNameAsString();
  if (!type->isReferenceType() && !body.source.is_unchanging(type)) {
    if (variable.isInStdNamespace() && (name == "cout" || name == "cerr"))
      return body.refuse("a GPU has no streams; write print(\"x is {}\", x)", Type::pointer);
    return body.refuse(
        fmt::format("{} is a global or static variable, which a GPU does not share; make it constexpr, or use a "
                    "component, a resource or a Param",
                    name),
        Type::pointer);
  }
  if (const std::optional<Value> table = evaluated(body, variable)) return *table;

  const clang::VarDecl* defined = variable.getDefinition();
  const clang::QualType held = (defined != nullptr ? defined : &variable)->getType().getNonReferenceType();
  const std::optional<std::string> spelling = body.source.spelling(variable);
  if (!spelling || !body.source.is_unchanging(held) || held->isIncompleteType() ||
      !held.isTriviallyCopyableType(body.source.ast)) {
    return body.refuse(
        fmt::format("{} gets its value while the program runs, and cannot be copied to a GPU; make it constexpr, or "
                    "pass it as a Param",
                    name),
        Type::pointer);
  }
  body.translation.outside_constants[*spelling] = &variable;
  return table_pointer(body, body.translation.table(variable.getCanonicalDecl(),
                                                    {std::vector<std::uint8_t>(body.source.size(held)), *spelling}));
}

}  // namespace

bool refuse_object(Body& body, clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const std::string name = body.source.text(type);
  if (type->isVariableArrayType()) {
    body.refuse("a GPU needs to know an array's size; use a std::array of the largest size");
  } else if (record == nullptr) {
    if (body.source.scalar(body.source.ast.getBaseElementType(type)) != Type::none) return false;
    body.refuse(fmt::format("a GPU has no {}; use float, double, or an integer of up to 64 bits", name));
  } else if (record->isDynamicClass()) {
    body.refuse(fmt::format(
        "{} has virtual functions or bases, which a GPU cannot follow; use a template, or a switch on an enum", name));
  } else if (body.source.is_packed(*record)) {
    body.refuse(std::string(packed_refusal));
  } else if (record->hasTrivialDestructor()) {
    return false;
  } else if (outer_namespace(*record) == "std") {
    body.refuse(
        fmt::format("{} uses the heap or needs a destructor, and a GPU has neither; use std::array, a lambda, an Array "
                    "parameter or entities",
                    name));
  } else {
    body.refuse(fmt::format(
        "{} has a destructor, which kernels do not run on a GPU; call a function at the end instead", name));
  }
  return true;
}

void declare(Body& body, const clang::VarDecl& variable) {
  if (!variable.hasLocalStorage()) return;
  const clang::QualType type = variable.getType();
  const bool is_worth_a_table = !type->isReferenceType() && body.source.size(type) >= least_table_size;
  const bool may_be_table =
      (is_worth_a_table || variable.isUsableInConstantExpressions(body.source.ast)) && !variable.isNRVOVariable();
  const std::optional<Value> table = may_be_table ? evaluated(body, variable) : std::nullopt;
  const Value place = table ? *table : make_local(body, variable, variable.getInit());
  body.places[&variable] = place;
  if (const auto* whole = llvm::dyn_cast<clang::DecompositionDecl>(&variable)) {
    for (const clang::BindingDecl* binding : whole->bindings()) {
      if (const clang::VarDecl* holder = binding->getHoldingVar()) declare(body, *holder);
    }
  }
}

Value place_of(Body& body, const clang::ValueDecl& named) {
  if (const auto known = body.places.find(&named); known != body.places.end()) return known->second;
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&named)) return place_of_constant(body, *variable);
  if (const auto* binding = llvm::dyn_cast<clang::BindingDecl>(&named)) return evaluate(body, *binding->getBinding());
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&named))
    return body.out.emit({Op::function, Type::pointer, {}, body.translation.function(*function)});
  if (const auto* argument = llvm::dyn_cast<clang::TemplateParamObjectDecl>(&named)) {
    if (const auto number = body.translation.table(argument, argument->getValue(), argument->getType()))
      return table_pointer(body, *number);
  }
  return body.refuse(fmt::format("a GPU cannot use {}", named.getNameAsString()), Type::pointer);
}

}  // namespace throng::detail::frontend
