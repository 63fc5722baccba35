#include <clang/Basic/SourceManager.h>

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

bool has_parts(const clang::Expr& expression) {
  return expression.isPRValue() && (expression.getType()->isRecordType() || expression.getType()->isArrayType());
}

Value temporary(Body& body, const clang::Expr& expression) {
  const Value place = body.local(expression.getType());
  initialise(body, place, expression);
  return place;
}

/// Literals, `sizeof`, enumerators, traits and the like.
std::optional<Value> folded(Body& body, const clang::Expr& expression) {
  clang::Expr::EvalResult result;
  const Type type = body.type_of(expression);
  if (expression.isGLValue() || !expression.EvaluateAsRValue(result, body.source.ast) || result.HasSideEffects)
    return std::nullopt;
  if (result.Val.isLValue() && result.Val.isNullPointer()) return body.out.constant(Type::pointer, 0);
  const auto bits = bits_of(result.Val, body.source);
  return bits && type != Type::none && type != Type::pointer ? std::optional(body.out.constant(type, *bits))
                                                             : std::nullopt;
}

Value refuse_expression(Body& body, const clang::Expr& expression) {
  std::string text = fmt::format("a GPU cannot run this kind of expression ({})", expression.getStmtClassName());
  if (llvm::isa<clang::CXXThrowExpr>(expression)) text = "a GPU has no exceptions; use assert, or send an event";
  if (llvm::isa<clang::CXXNewExpr, clang::CXXDeleteExpr>(expression))
    text =
        "this uses the heap, which a GPU does not have; use a local variable, std::array, an Array parameter or "
        "entities";
  if (llvm::isa<clang::CXXDynamicCastExpr, clang::CXXTypeidExpr>(expression))
    text = "a GPU knows no object's type at run time; keep an enum in the object";
  return body.refuse(std::move(text), body.type_of(expression));
}

Value between_classes(Body& body, const clang::CastExpr& cast) {
  const bool is_down = cast.getCastKind() == clang::CK_BaseToDerived;
  const clang::QualType derived = is_down ? cast.getType() : cast.getSubExpr()->getType();
  const clang::CXXRecordDecl* record =
      derived->isPointerType() ? derived->getPointeeCXXRecordDecl() : derived->getAsCXXRecordDecl();
  std::uint32_t offset = 0;
  for (const clang::CXXBaseSpecifier* step : cast.path()) {
    if (step->isVirtual()) return body.refuse("a GPU cannot follow a virtual base; derive plainly", Type::pointer);
    const clang::CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
    offset += body.source.offset(*std::exchange(record, base), *base);
  }
  return body.out.field(evaluate(body, *cast.getSubExpr()), is_down ? 0 - offset : offset);
}

Value apply_cast(Body& body, const clang::CastExpr& cast) {
  const clang::Expr& from = *cast.getSubExpr();
  const Type type = body.type_of(cast);
  switch (cast.getCastKind()) {
    case clang::CK_LValueToRValue:
      return body.out.load(type, evaluate(body, from));
    case clang::CK_LValueToRValueBitCast: {
      // What it is made from may be less aligned.
      const Value place = body.local(cast.getType());
      const std::uint32_t size = ir::size_of(type);
      if (body.source.alignment(from.getType()) >= size) return body.out.load(type, evaluate(body, from));
      body.out.emit(
          {Op::copy, Type::none, {place, evaluate(body, from)}, 0, size, body.source.alignment(from.getType())});
      return body.out.load(type, place);
    }
    case clang::CK_BitCast:
    case clang::CK_LValueBitCast:
    case clang::CK_FunctionToPointerDecay:
    case clang::CK_BuiltinFnToFnPtr:
    case clang::CK_ToVoid:
      return evaluate(body, from);
    case clang::CK_ArrayToPointerDecay:
      if (!from.getType()->isConstantArrayType()) return evaluate(body, from);
      return body.out.emit({Op::elements, Type::pointer, {evaluate(body, from)}, 0, body.source.size(from.getType())});
    case clang::CK_NullToPointer:
      return body.out.constant(Type::pointer, 0);
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
    case clang::CK_BaseToDerived:
      return between_classes(body, cast);
    case clang::CK_IntegralCast:
    case clang::CK_IntegralToBoolean:
    case clang::CK_IntegralToFloating:
    case clang::CK_FloatingToIntegral:
    case clang::CK_FloatingToBoolean:
    case clang::CK_FloatingCast:
    case clang::CK_PointerToBoolean:
    case clang::CK_PointerToIntegral:
    case clang::CK_IntegralToPointer:
      if (body.type_of(from) != Type::none) return body.out.convert(evaluate(body, from), type);
      [[fallthrough]];
    default:
      if (const std::optional<Value> constant = folded(body, cast)) return *constant;
      if (body.type_of(from) == Type::none && refuse_object(body, from.getType())) return body.refuse({}, type);
      return refuse_expression(body, cast);
  }
}

Value member_of(Body& body, const clang::MemberExpr& member) {
  const Value object = evaluate(body, *member.getBase());
  const auto* field = llvm::dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (field == nullptr) {
    const std::optional<Value> constant = folded(body, member);
    return constant ? *constant : place_of(body, *member.getMemberDecl());
  }
  if (field->isBitField())
    return body.refuse("kernels cannot use bit-fields on a GPU; use std::uint8_t or bool fields, or masks",
                       body.type_of(member));
  if (body.source.is_packed(*field->getParent())) return body.refuse(std::string(packed_refusal), body.type_of(member));
  const Value place = body.out.field(object, body.source.offset(*field));
  return field->getType()->isReferenceType() ? body.out.load(Type::pointer, place) : place;
}

Value choose(Body& body, const clang::ConditionalOperator& choice) {
  const Type type = body.type_of(choice);
  const Value place = body.out.local(ir::size_of(type));
  const auto side = [&](const clang::Expr* expression) {
    return [&body, type, place, expression] {
      const Value value = evaluate(body, *expression);
      if (type != Type::none && !expression->getType()->isVoidType()) body.out.store(place, value);
    };
  };
  body.out.branch(evaluate(body, *choice.getCond()), side(choice.getTrueExpr()), side(choice.getFalseExpr()));
  return type != Type::none ? body.out.load(type, place) : ir::no_value;
}

Value string_table(Body& body, const clang::StringLiteral& text) {
  return body.out.emit({Op::table, Type::pointer, {}, body.translation.table(text)});
}

/// `std::optional` and `std::construct_at` make objects in place.
Value make_in_place(Body& body, const clang::CXXNewExpr& made) {
  if (made.isArray() || !made.getOperatorNew()->isReservedGlobalPlacementOperator())
    return refuse_expression(body, made);
  const Value place = evaluate(body, *made.getPlacementArg(0));
  if (made.hasInitializer()) initialise(body, place, *made.getInitializer());
  return place;
}

Value evaluate_node(Body& body, const clang::Expr& expression) {
  using clang::Stmt;
  using llvm::cast;
  if (const auto* conversion = llvm::dyn_cast<clang::CastExpr>(&expression)) return apply_cast(body, *conversion);
  if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(&expression)) return apply_binary(body, *operation);
  if (const auto* invocation = llvm::dyn_cast<clang::CallExpr>(&expression)) return call(body, *invocation);
  switch (expression.getStmtClass()) {
    case Stmt::DeclRefExprClass:
      if (expression.isGLValue()) return place_of(body, *cast<clang::DeclRefExpr>(expression).getDecl());
      break;
    case Stmt::MemberExprClass:
      return member_of(body, cast<clang::MemberExpr>(expression));
    case Stmt::CXXThisExprClass:
      return body.self;
    case Stmt::UnaryOperatorClass:
      if (expression.getType()->isMemberPointerType()) break;
      return apply_unary(body, cast<clang::UnaryOperator>(expression));
    case Stmt::ArraySubscriptExprClass:
      return apply_subscript(body, cast<clang::ArraySubscriptExpr>(expression));
    case Stmt::ConditionalOperatorClass:
      return choose(body, cast<clang::ConditionalOperator>(expression));
    case Stmt::MaterializeTemporaryExprClass:
      return temporary(body, *cast<clang::MaterializeTemporaryExpr>(expression).getSubExpr());
    case Stmt::CXXDefaultInitExprClass: {
      const Replaced inside(body.self, body.under_construction);
      return evaluate(body, *cast<clang::CXXDefaultInitExpr>(expression).getExpr());
    }
    case Stmt::OpaqueValueExprClass:
      return body.places.at(&expression);
    case Stmt::ArrayInitIndexExprClass:
      return body.out.convert(body.array_index, body.type_of(expression));
    case Stmt::StringLiteralClass:
      return string_table(body, cast<clang::StringLiteral>(expression));
    case Stmt::PredefinedExprClass:
      return string_table(body, *cast<clang::PredefinedExpr>(expression).getFunctionName());
    case Stmt::CXXThrowExprClass:
      // What a library throws, as for the wrong alternative of a variant, fails the row.
      if (!body.out.function.is_library) break;
      body.fail(fmt::format("it reached a throw in {}", body.out.function.name));
      return ir::no_value;
    case Stmt::CXXNewExprClass:
      return make_in_place(body, cast<clang::CXXNewExpr>(expression));
    case Stmt::CXXScalarValueInitExprClass:
    case Stmt::InitListExprClass:
      if (expression.getType()->isVoidType()) return ir::no_value;
      break;
    default:
      break;
  }
  const std::optional<Value> constant = folded(body, expression);
  return constant ? *constant : refuse_expression(body, expression);
}

}  // namespace

const clang::Expr* unwrapped(const clang::Expr& expression) {
  using llvm::dyn_cast;
  if (const clang::Expr* inner = expression.IgnoreParens(); inner != &expression) return inner;
  if (const auto* full = dyn_cast<clang::ExprWithCleanups>(&expression)) return full->getSubExpr();
  if (const auto* given = dyn_cast<clang::CXXDefaultArgExpr>(&expression)) return given->getExpr();
  if (const auto* given = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&expression)) return given->getReplacement();
  if (const auto* rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&expression))
    return rewritten->getSemanticForm();
  if (const auto* constant = dyn_cast<clang::ConstantExpr>(&expression); constant != nullptr && constant->isGLValue())
    return constant->getSubExpr();
  if (const auto* list = dyn_cast<clang::InitListExpr>(&expression); list != nullptr && list->getNumInits() == 1) {
    if (list->isTransparent() || list->isStringLiteralInit()) return list->getInit(0);
  }
  const auto* cast = dyn_cast<clang::CastExpr>(&expression);
  const bool changes_nothing = cast != nullptr && (cast->getCastKind() == clang::CK_NoOp ||
                                                   cast->getCastKind() == clang::CK_ConstructorConversion ||
                                                   cast->getCastKind() == clang::CK_UserDefinedConversion);
  return changes_nothing ? cast->getSubExpr() : nullptr;
}

ir::Position position_of(Body& body, const clang::Stmt& node) {
  if (body.out.function.is_library) return {};
  const auto* expression = llvm::dyn_cast<clang::Expr>(&node);
  const clang::SourceManager& files = body.source.ast.getSourceManager();
  const clang::SourceLocation location =
      files.getFileLoc(expression != nullptr ? expression->getExprLoc() : node.getBeginLoc());
  if (location.isInvalid() || files.isInSystemHeader(location) || body.source.is_throngs(files.getFilename(location)))
    return body.out.position;
  return body.translation.position(location);
}

Value evaluate(Body& body, const clang::Expr& expression) {
  if (has_parts(expression)) return temporary(body, expression);
  if (const clang::Expr* inner = unwrapped(expression)) return evaluate(body, *inner);
  const Replaced here(body.out.position, position_of(body, expression));
  if (body.type_of(expression) == Type::none && !expression.getType()->isVoidType()) {
    refuse_object(body, expression.getType());
    return body.refuse({}, Type::u32);
  }
  return evaluate_node(body, expression);
}

std::vector<Value> evaluate_unordered(Body& body, llvm::ArrayRef<const clang::Expr*> operands) {
  std::vector<Value> values;
  const bool may_meet = operands.size() > 1 && std::ranges::any_of(operands, [&](const clang::Expr* each) {
                          return each->HasSideEffects(body.source.ast);
                        });
  const Value group = may_meet
                          ? body.out.emit({.op = Op::unordered, .regions = std::vector<ir::Region>(operands.size())})
                          : ir::no_value;
  for (const clang::Expr* operand : operands) {
    body.out.within(may_meet ? body.out.function[group].regions[values.size()] : *body.out.region,
                    [&] { values.push_back(evaluate(body, *operand)); });
  }
  return values;
}

std::vector<Value> evaluate_assignment(Body& body, const clang::Expr& left, const clang::Expr& right) {
  if (body.out.function.is_library) return {evaluate(body, right), evaluate(body, left)};
  return evaluate_unordered(body, {&right, &left});
}

}  // namespace throng::detail::frontend
