// C++'s built-in operators.

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

/// `pointer` is of the type `type`.
Value moved(Body& body, Value pointer, clang::QualType type, Value elements, bool is_backwards = false) {
  ir::Emitter& out = body.out;
  const std::uint32_t size = body.source.size(type->getPointeeType());
  const Value bytes = out.binary(Op::multiply, out.convert(elements, Type::i32),
                                 out.constant(Type::i32, is_backwards ? 0 - size : size));
  return out.emit(Op::advance, Type::pointer, {pointer, bytes});
}

/// Of operands that have had the usual conversions.
Value compute(Body& body, clang::BinaryOperatorKind kind, Value a, Value b) {
  ir::Emitter& out = body.out;
  static const std::map<clang::BinaryOperatorKind, Op> ops{
      {clang::BO_Mul, Op::multiply},    {clang::BO_Div, Op::divide},    {clang::BO_Rem, Op::remainder},
      {clang::BO_Add, Op::add},         {clang::BO_Sub, Op::subtract},  {clang::BO_Shl, Op::shift_left},
      {clang::BO_Shr, Op::shift_right}, {clang::BO_LT, Op::less},       {clang::BO_GT, Op::less},
      {clang::BO_LE, Op::less_equal},   {clang::BO_GE, Op::less_equal}, {clang::BO_EQ, Op::equal},
      {clang::BO_NE, Op::not_equal},    {clang::BO_And, Op::bit_and},   {clang::BO_Xor, Op::bit_xor},
      {clang::BO_Or, Op::bit_or}};
  if (kind == clang::BO_GT || kind == clang::BO_GE) std::swap(a, b);
  if (clang::BinaryOperator::isShiftOp(kind)) return out.binary(ops.at(kind), a, out.convert(b, Type::u32));
  // Only a scoped enum is compared without being promoted.
  const Type type = out.type_of(a) == Type::boolean ? Type::u32 : out.type_of(a);
  const Value first = out.convert(a, type);
  return out.binary(ops.at(kind), first, out.convert(b, type));
}

Value short_circuit(Body& body, const clang::BinaryOperator& operation) {
  ir::Emitter& out = body.out;
  const bool is_or = operation.getOpcode() == clang::BO_LOr;
  const Value place = out.local(1);
  const auto side = [&](bool is_decided) {
    out.store(place, is_decided ? out.constant(Type::boolean, is_or ? 1 : 0) : evaluate(body, *operation.getRHS()));
  };
  out.branch(evaluate(body, *operation.getLHS()), [&] { side(is_or); }, [&] { side(!is_or); });
  return out.load(Type::boolean, place);
}

Value assign(Body& body, const clang::BinaryOperator& operation) {
  ir::Emitter& out = body.out;
  const std::vector<Value> sides = evaluate_assignment(body, *operation.getLHS(), *operation.getRHS());
  Value value = sides[0];
  const Value place = sides[1];
  const clang::QualType type = operation.getLHS()->getType();
  const Type stored = body.source.scalar(type);
  if (stored == Type::none)
    return refuse_object(body, type) ? place : body.refuse("a GPU cannot assign this", Type::pointer);
  if (const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation)) {
    const auto kind = clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode());
    const Value before = out.load(stored, place);
    const Type computed = body.source.scalar(compound->getComputationLHSType());
    if (computed == Type::none) return place;  // Its right side has been refused.
    value = type->isPointerType() ? moved(body, before, type, value, kind == clang::BO_Sub)
                                  : out.convert(compute(body, kind, out.convert(before, computed), value), stored);
  }
  out.store(place, value);
  return place;
}

Value add_to_pointer(Body& body, const clang::BinaryOperator& operation, Value a, Value b) {
  const clang::QualType left = operation.getLHS()->getType();
  const clang::QualType right = operation.getRHS()->getType();
  if (!left->isPointerType()) return moved(body, b, right, a);
  if (!right->isPointerType()) return moved(body, a, left, b, operation.getOpcode() == clang::BO_Sub);
  ir::Emitter& out = body.out;
  const Value bytes = out.emit(Op::distance, Type::i32, {a, b});
  const Value size = out.constant(Type::i32, body.source.size(left->getPointeeType()));
  return out.convert(out.binary(Op::divide, bytes, size), body.type_of(operation));
}

Value step_by_one(Body& body, const clang::UnaryOperator& operation) {
  ir::Emitter& out = body.out;
  const clang::QualType type = operation.getSubExpr()->getType();
  const Type scalar = body.source.scalar(type);
  const Value place = evaluate(body, *operation.getSubExpr());
  if (scalar == Type::none) return place;  // Its declaration has been refused.
  const Value before = out.load(scalar, place);
  if (scalar == Type::pointer) {
    out.store(place, moved(body, before, type, out.word(1), operation.isDecrementOp()));
  } else {
    const Value one = ir::is_float(scalar) ? out.real(scalar, 1) : out.constant(scalar, 1);
    out.store(place, out.binary(operation.isIncrementOp() ? Op::add : Op::subtract, before, one));
  }
  return operation.isPrefix() ? place : before;
}

/// With `is_checked` false it may give the place after the last element.
Value element_of(Body& body, const clang::ArraySubscriptExpr& subscript, bool is_checked) {
  if (!subscript.getBase()->getType()->isPointerType())
    return body.refuse("kernels cannot use the compiler's vector types on a GPU; use glm's", body.type_of(subscript));
  const Value left = evaluate(body, *subscript.getLHS());
  const Value right = evaluate(body, *subscript.getRHS());
  const bool is_usual = subscript.getBase() == subscript.getLHS();
  const Value base = is_usual ? left : right;
  const Value position = is_usual ? right : left;
  const auto* decay = llvm::dyn_cast<clang::ImplicitCastExpr>(subscript.getBase());
  const clang::ConstantArrayType* array = decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay
                                              ? body.source.ast.getAsConstantArrayType(decay->getSubExpr()->getType())
                                              : nullptr;
  if (array == nullptr || !is_checked) return moved(body, base, subscript.getBase()->getType(), position);
  const Value number = body.out.type_of(position) == Type::boolean ? body.out.convert(position, Type::u32) : position;
  return body.out.emit({Op::index,
                        Type::pointer,
                        {base, number},
                        0,
                        body.source.size(array->getElementType()),
                        static_cast<std::uint32_t>(array->getSize().getZExtValue())});
}

}  // namespace

Value apply_subscript(Body& body, const clang::ArraySubscriptExpr& subscript) {
  return element_of(body, subscript, true);
}

Value apply_unary(Body& body, const clang::UnaryOperator& operation) {
  const clang::Expr& operand = *operation.getSubExpr();
  if (operation.isIncrementDecrementOp()) return step_by_one(body, operation);
  const auto* subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(operand.IgnoreParens());
  if (operation.getOpcode() == clang::UO_AddrOf && subscript != nullptr) return element_of(body, *subscript, false);
  const Value value = evaluate(body, operand);
  switch (operation.getOpcode()) {
    case clang::UO_Real:
    case clang::UO_Imag:
      return body.refuse("kernels cannot use the compiler's complex numbers on a GPU; use a vec2",
                         body.type_of(operation));
    case clang::UO_Minus:
      return body.out.emit(Op::negate, body.type_of(operation), {value});
    case clang::UO_Not:
    case clang::UO_LNot:
      return body.out.emit(Op::complement, body.type_of(operation), {value});
    default:
      return value;
  }
}

Value apply_binary(Body& body, const clang::BinaryOperator& operation) {
  const clang::BinaryOperatorKind kind = operation.getOpcode();
  if (operation.isLogicalOp()) return short_circuit(body, operation);
  if (operation.isAssignmentOp()) return assign(body, operation);
  if (operation.isCommaOp() || operation.isShiftOp() || operation.isPtrMemOp()) {
    const Value first = evaluate(body, *operation.getLHS());
    const Value second = evaluate(body, *operation.getRHS());
    if (operation.isPtrMemOp())
      return body.out.emit(Op::advance, Type::pointer, {first, body.out.convert(second, Type::i32)});
    return operation.isCommaOp() ? second : compute(body, kind, first, second);
  }
  const std::vector<Value> both = evaluate_unordered(body, {operation.getLHS(), operation.getRHS()});
  if (operation.isAdditiveOp() &&
      (operation.getLHS()->getType()->isPointerType() || operation.getRHS()->getType()->isPointerType()))
    return add_to_pointer(body, operation, both[0], both[1]);
  return compute(body, kind, both[0], both[1]);
}

void compare_three_ways(Body& body, Value target, const clang::BinaryOperator& operation) {
  ir::Emitter& out = body.out;
  const std::vector<Value> both = evaluate_unordered(body, {operation.getLHS(), operation.getRHS()});
  const clang::ComparisonCategoryInfo& category = body.source.ast.CompCategories.getInfoForType(operation.getType());
  const Type type = body.source.leaves(operation.getType()).at(0).type;
  const auto number = [&](const clang::ComparisonCategoryInfo::ValueInfo* result) {
    return out.constant(type, result->getIntValue().extOrTrunc(64).getZExtValue());
  };
  Value result = number(category.isPartial() ? category.getUnordered() : category.getGreater());
  for (const auto& [kind, then] :
       {std::pair(clang::BO_GT, category.getGreater()), std::pair(clang::BO_LT, category.getLess()),
        std::pair(clang::BO_EQ, category.getEqualOrEquiv())}) {
    result = out.emit(Op::select, type, {compute(body, kind, both[0], both[1]), number(then), result});
  }
  out.store(target, result);
}

}  // namespace throng::detail::frontend
