// A function's parameters, a lambda's captures and a constructor's initialisers.

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

void take_arguments(Body& body, const clang::FunctionDecl& function) {
  std::uint64_t count = 0;
  const auto next = [&](Type type) { return body.out.emit({Op::argument, type, {}, count++}); };
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (!function.getReturnType()->isVoidType()) body.result = next(Type::pointer);
  if (method != nullptr && method->isImplicitObjectMemberFunction()) body.self = next(Type::pointer);
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const clang::QualType type = parameter->getType();
    const Type scalar = body.source.scalar(type);
    Value place = body.arguments.emplace_back(next(scalar != Type::none ? scalar : Type::pointer));
    if (scalar != Type::none && !type->isReferenceType()) {
      place = body.local(type, parameter->getName());
      body.out.store(place, body.arguments.back());
    }
    body.places[parameter] = place;
  }
}

void take_captures(Body& body, const clang::CXXRecordDecl& lambda) {
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> variables;
  clang::FieldDecl* outer_self = nullptr;
  lambda.getCaptureFields(variables, outer_self);
  const Value closure = body.self;
  const auto place_in = [&](const clang::FieldDecl& field, bool is_address) {
    const Value place = body.out.field(closure, body.source.offset(field));
    return is_address ? body.out.load(Type::pointer, place) : place;
  };
  for (const clang::LambdaCapture& capture : lambda.captures()) {
    if (!capture.capturesVariable()) continue;
    const clang::FieldDecl& field = *variables.lookup(capture.getCapturedVar());
    body.places[capture.getCapturedVar()] = place_in(field, field.getType()->isReferenceType());
  }
  if (outer_self != nullptr) body.self = place_in(*outer_self, outer_self->getType()->isPointerType());
}

void run_initialisers(Body& body, const clang::CXXConstructorDecl& constructor) {
  body.under_construction = body.self;
  for (const clang::CXXCtorInitializer* each : constructor.inits()) {
    std::uint32_t offset = 0;
    if (each->isBaseInitializer()) {
      offset = body.source.offset(*constructor.getParent(), *each->getBaseClass()->getAsCXXRecordDecl());
    } else if (each->isIndirectMemberInitializer()) {
      offset = body.source.offset(*each->getIndirectMember());
    } else if (each->isMemberInitializer()) {
      offset = body.source.offset(*each->getMember());
    }
    initialise(body, body.out.field(body.self, offset), *each->getInit());
  }
}

/// What a lambda with no captures becomes when it is converted to a pointer.
void forward_to_lambda(Body& body, const clang::CXXMethodDecl& invoker) {
  const clang::FunctionDecl* function = invoker.getParent()->getLambdaCallOperator();
  if (const clang::TemplateArgumentList* given = invoker.getTemplateSpecializationArgs()) {
    void* unused = nullptr;
    function = function->getDescribedFunctionTemplate()->findSpecialization(given->asArray(), unused);
  }
  std::vector<Value> arguments = body.arguments;
  arguments.insert(arguments.begin(), body.out.local(1));
  if (body.result != ir::no_value) arguments.insert(arguments.begin(), body.result);
  call_function(body, *function, std::move(arguments));
}

std::string advice_for_missing(const clang::FunctionDecl& function) {
  const std::string name = function.getQualifiedNameAsString();
  if (function.isReplaceableGlobalAllocationFunction() || name.ends_with("alloc") || name.ends_with("free"))
    return "this uses the heap, which a GPU does not have; use std::array, an Array parameter or entities";
  if (name.ends_with("printf") || name.ends_with("puts") || name.find("ostream") != std::string::npos)
    return fmt::format("a GPU cannot call {}; write print(\"x is {{}}\", x)", name);
  if (name == "rand" || name == "random") return "a GPU cannot call C's random numbers; take a Random parameter";
  if (name.starts_with("__builtin_"))
    return fmt::format("a GPU has no {}; write it out, or use an algorithm such as std::ranges::find", name.substr(10));
  return fmt::format(
      "the body of {} is not in the header or in what it includes, so a GPU cannot run it; define it inline, "
      "or pass its result as a Param",
      name);
}

}  // namespace

void define_function(Body& body, const clang::FunctionDecl& function) {
  if (!body.out.function.is_library) body.out.position = body.translation.position(function.getLocation());
  take_arguments(body, function);
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && method->isLambdaStaticInvoker()) return forward_to_lambda(body, *method);
  if (const std::optional<Value> value = call_built_in(body, function, body.arguments, nullptr)) {
    if (body.result != ir::no_value && *value != ir::no_value) body.out.store(body.result, *value);
    return;
  }
  if (!function.hasBody()) return void(body.refuse(advice_for_missing(function)));
  if (method != nullptr && method->getParent()->isLambda() && method->getOverloadedOperator() == clang::OO_Call)
    take_captures(body, *method->getParent());
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function))
    run_initialisers(body, *constructor);
  body.out.nest(Op::block, [&](Value label) {
    body.return_label = label;
    translate(body, function.getBody());
  });
}

}  // namespace throng::detail::frontend
