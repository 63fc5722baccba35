// Making and copying objects that have parts.

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

void copy_bytes(Body& body, Value target, Value from, std::uint32_t size, std::uint32_t alignment) {
  body.out.emit({Op::copy, Type::none, from != ir::no_value ? std::vector{target, from} : std::vector{target}, 0, size,
                 alignment});
}

/// Calls `make(element)` in a loop over the elements of an array, from `first` on.
void for_each_element(Body& body, Value array, std::uint32_t stride, std::uint32_t first, std::uint32_t count,
                      const std::function<void(Value)>& make) {
  const Value rest = body.out.field(array, first * stride);
  body.out.count_up(body.out.word(count - first), [&](Value i) {
    const Replaced indexing(body.array_index, i);
    make(body.out.emit({Op::index, Type::pointer, {rest, i}, 0, stride, count - first}));
  });
}

/// The members of an aggregate, between braces or parentheses.
struct MemberList {
  clang::QualType type;
  llvm::ArrayRef<const clang::Expr*> values;
  const clang::Expr* filler;
  const clang::FieldDecl* union_field;
};

void initialise_array(Body& body, Value target, const MemberList& list) {
  const clang::ConstantArrayType& array = *body.source.ast.getAsConstantArrayType(list.type);
  const std::uint32_t stride = body.source.size(array.getElementType());
  const auto count = static_cast<std::uint32_t>(array.getSize().getZExtValue());
  std::uint32_t done = 0;
  for (const clang::Expr* value : list.values) initialise(body, body.out.field(target, stride * done++), *value);
  if (done == count || list.filler == nullptr) return;
  if (llvm::isa<clang::ImplicitValueInitExpr>(list.filler)) {
    copy_bytes(body, body.out.field(target, stride * done), ir::no_value, stride * (count - done),
               body.source.alignment(list.type));
  } else {
    for_each_element(body, target, stride, done, count,
                     [&](Value element) { initialise(body, element, *list.filler); });
  }
}

void initialise_members(Body& body, Value target, const MemberList& list) {
  if (list.type->isArrayType()) return initialise_array(body, target, list);
  const clang::CXXRecordDecl& record = *list.type->getAsCXXRecordDecl();
  const Replaced making(body.under_construction, target);
  if (record.isUnion()) {
    copy_object(body, target, ir::no_value, list.type);
    if (list.union_field != nullptr && !list.values.empty()) initialise(body, target, *list.values[0]);
    return;
  }
  const auto* next = list.values.begin();
  for (const clang::CXXBaseSpecifier& base : record.bases())
    initialise(body, body.out.field(target, body.source.offset(record, *base.getType()->getAsCXXRecordDecl())),
               **next++);
  for (const clang::FieldDecl* field : record.fields()) {
    if (field->isBitField())
      return void(body.refuse("kernels cannot use bit-fields on a GPU; use std::uint8_t or bool fields, or masks"));
    if (next != list.values.end()) initialise(body, body.out.field(target, body.source.offset(*field)), **next++);
  }
}

void make_lambda(Body& body, Value target, const clang::LambdaExpr& lambda) {
  auto field = lambda.getLambdaClass()->field_begin();
  for (const clang::Expr* capture : lambda.capture_inits()) {
    const Value place = body.out.field(target, body.source.offset(**field++));
    if (capture != nullptr) initialise(body, place, *capture);
  }
}

/// A library's `std::initializer_list` is a pointer, and then a length or another pointer.
void make_initializer_list(Body& body, Value target, const clang::CXXStdInitializerListExpr& list) {
  const clang::QualType array = list.getSubExpr()->getType();
  const Value first = evaluate(body, *list.getSubExpr());
  const std::vector<ir::Leaf> fields = body.source.leaves(list.getType());
  const std::uint64_t count = body.source.ast.getAsConstantArrayType(array)->getSize().getZExtValue();
  body.out.store(target, first, fields[0].offset);
  body.out.store(target,
                 fields[1].type == Type::pointer ? body.out.field(first, body.source.size(array))
                                                 : body.out.constant(fields[1].type, count),
                 fields[1].offset);
}

void construct_each(Body& body, Value target, const clang::CXXConstructExpr& construction) {
  const clang::QualType type = construction.getType();
  if (construction.requiresZeroInitialization()) copy_object(body, target, ir::no_value, type);
  if (!type->isArrayType()) return construct(body, target, construction);
  if (construction.getConstructor()->isTrivial()) return;
  const std::uint32_t stride = body.source.size(body.source.ast.getBaseElementType(type));
  for_each_element(body, target, stride, 0, body.source.size(type) / stride,
                   [&](Value element) { construct(body, element, construction); });
}

void copy_constant(Body& body, Value target, const clang::ConstantExpr& constant) {
  const auto number = constant.hasAPValueResult()
                          ? body.translation.table(&constant, constant.getAPValueResult(), constant.getType())
                          : std::nullopt;
  if (!number) return initialise(body, target, *constant.getSubExpr());
  copy_object(body, target, body.out.emit({Op::table, Type::pointer, {}, *number}), constant.getType());
}

void initialise_object(Body& body, Value target, const clang::Expr& expression) {
  using llvm::dyn_cast;
  const clang::QualType type = expression.getType();
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&expression))
    return construct_each(body, target, *construction);
  if (const auto* invocation = dyn_cast<clang::CallExpr>(&expression)) return void(call(body, *invocation, target));
  if (const auto* list = dyn_cast<clang::InitListExpr>(&expression))
    return initialise_members(body, target,
                              {type, list->inits(), list->getArrayFiller(), list->getInitializedFieldInUnion()});
  if (const auto* list = dyn_cast<clang::CXXParenListInitExpr>(&expression))
    return initialise_members(body, target,
                              {type, list->getInitExprs(), list->getArrayFiller(), list->getInitializedFieldInUnion()});
  if (llvm::isa<clang::ImplicitValueInitExpr>(expression)) return copy_object(body, target, ir::no_value, type);
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&expression)) return make_lambda(body, target, *lambda);
  if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(&expression))
    return make_initializer_list(body, target, *list);
  if (const auto* constant = dyn_cast<clang::ConstantExpr>(&expression)) return copy_constant(body, target, *constant);
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&expression))
    return initialise(body, target, *literal->getInitializer());
  if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(&expression)) {
    const Replaced inside(body.self, body.under_construction);
    return initialise(body, target, *member->getExpr());
  }
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&expression)) {
    return body.out.branch(
        evaluate(body, *choice->getCond()), [&] { initialise(body, target, *choice->getTrueExpr()); },
        [&] { initialise(body, target, *choice->getFalseExpr()); });
  }
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&expression)) {
    if (!operation->isCommaOp()) return compare_three_ways(body, target, *operation);
    evaluate(body, *operation->getLHS());
    return initialise(body, target, *operation->getRHS());
  }
  if (const auto* cast = dyn_cast<clang::CastExpr>(&expression)) {
    const clang::Expr& from = *cast->getSubExpr();
    const std::uint32_t alignment = std::min(body.source.alignment(type), body.source.alignment(from.getType()));
    return copy_bytes(body, target, evaluate(body, from), body.source.size(type), alignment);
  }
  if (const auto* loop = dyn_cast<clang::ArrayInitLoopExpr>(&expression)) {
    body.places[loop->getCommonExpr()] = evaluate(body, *loop->getCommonExpr()->getSourceExpr());
    return for_each_element(body, target, body.source.size(loop->getSubExpr()->getType()), 0,
                            static_cast<std::uint32_t>(loop->getArraySize().getZExtValue()),
                            [&](Value element) { initialise(body, element, *loop->getSubExpr()); });
  }
  if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&expression)) {
    std::vector<Value> arguments = body.arguments;
    arguments.insert(arguments.begin(), target);
    return call_function(body, *inherited->getConstructor(), std::move(arguments));
  }
  if (const auto* text = dyn_cast<clang::StringLiteral>(&expression)) {
    for (std::uint32_t i = 0; i < body.source.size(type); ++i)
      body.out.store(
          target,
          body.out.constant(Type::u8, i < text->getByteLength() ? static_cast<std::uint8_t>(text->getBytes()[i]) : 0),
          i);
    return;
  }
  if (!refuse_object(body, type))
    body.refuse(fmt::format("a GPU cannot make an object in this way ({})", expression.getStmtClassName()));
}

}  // namespace

void initialise(Body& body, Value target, const clang::Expr& expression) {
  const clang::QualType type = expression.getType();
  if (expression.isGLValue() || !(type->isRecordType() || type->isArrayType())) {
    const Value value = evaluate(body, expression);
    if (!type->isVoidType()) body.out.store(target, value);
    return;
  }
  if (const clang::Expr* inner = unwrapped(expression)) return initialise(body, target, *inner);
  const Replaced here(body.out.position, position_of(body, expression));
  initialise_object(body, target, expression);
}

void copy_object(Body& body, Value target, Value from, clang::QualType type) {
  ir::Emitter& out = body.out;
  for (const Part& part : body.source.parts(type)) {
    if (part.type != Type::none) {
      out.store(target, from != ir::no_value ? out.load(part.type, from, part.offset) : out.constant(part.type, 0),
                part.offset);
    } else {
      const Value place = out.field(target, part.offset);
      copy_bytes(body, place, from != ir::no_value ? out.field(from, part.offset) : from, part.size, part.alignment);
    }
  }
}

}  // namespace throng::detail::frontend
