#include "kernel/frontend/translation.hpp"

#include <algorithm>

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

std::uint32_t number_in(std::vector<std::string>& names, const std::string& name) {
  const auto number = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
  if (number == names.size()) names.push_back(name);
  return number;
}

}  // namespace

std::optional<std::uint64_t> bits_of(const clang::APValue& value, const Source& source) {
  if (value.isInt()) return value.getInt().extOrTrunc(64).getZExtValue();
  if (value.isFloat()) return value.getFloat().bitcastToAPInt().zextOrTrunc(64).getZExtValue();
  if (!value.isMemberPointer() || !value.getMemberPointerPath().empty()) return std::nullopt;
  const clang::ValueDecl* member = value.getMemberPointerDecl();
  if (member == nullptr) return UINT64_MAX;
  return llvm::isa<clang::FunctionDecl>(member) ? std::nullopt : std::optional<std::uint64_t>(source.offset(*member));
}

std::uint32_t Translation::function(const clang::FunctionDecl& declaration) {
  const clang::FunctionDecl* defined =
      declaration.getDefinition() != nullptr ? declaration.getDefinition() : declaration.getFirstDecl();
  const auto [known, is_new] = functions_.try_emplace(defined, static_cast<std::uint32_t>(module.functions.size()));
  if (is_new) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(defined);
    module.functions.push_back(
        {method != nullptr && method->getParent()->isLambda() ? "a lambda" : defined->getQualifiedNameAsString(),
         source.is_library(*defined) || !defined->hasBody()});
    waiting_.push_back(defined);
  }
  return known->second;
}

void Translation::finish() {
  while (!waiting_.empty()) {
    const clang::FunctionDecl* next = waiting_.back();
    waiting_.pop_back();
    Body body(*this, module.functions[functions_.at(next)]);
    define_function(body, *next);
  }
}

std::uint32_t Translation::table(const void* key, ir::Table content) {
  const auto [known, is_new] = tables_.try_emplace(key, static_cast<std::uint32_t>(module.tables.size()));
  if (is_new) module.tables.push_back(std::move(content));
  return known->second;
}

std::optional<std::uint32_t> Translation::table(const void* key, const clang::APValue& value, clang::QualType type) {
  if (unwritable_.contains(key)) return std::nullopt;
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
  // It has its number first, since it may point to itself.
  ir::Table content{std::vector<std::uint8_t>(source.size(type))};
  const std::uint32_t number = table(key, content);
  if (!write(content, 0, value, type)) {
    unwritable_.insert(key);
    tables_.erase(key);
    return std::nullopt;
  }
  module.tables[number] = std::move(content);
  return number;
}

std::optional<std::uint32_t> Translation::table(const clang::VarDecl& variable) {
  const clang::VarDecl* defined = nullptr;
  const clang::Expr* initialiser = variable.getAnyInitializer(defined);
  if (initialiser == nullptr || initialiser->isValueDependent() || llvm::isa<clang::ParmVarDecl>(variable) ||
      !(defined->getType()->isReferenceType() || source.is_unchanging(defined->getType()))) {
    return std::nullopt;
  }
  const clang::APValue* value = defined->evaluateValue();
  return value != nullptr ? table(defined, *value, defined->getType()) : std::nullopt;
}

std::uint32_t Translation::table(const clang::StringLiteral& text) {
  std::vector<std::uint8_t> bytes(text.getBytes().begin(), text.getBytes().end());
  bytes.resize(source.size(text.getType()));
  return table(&text, {std::move(bytes)});
}

bool Translation::write_pointer(ir::Table& into, std::uint32_t at, const clang::APValue& value) {
  if (value.isNullPointer()) return true;
  const auto* named = value.getLValueBase().dyn_cast<const clang::ValueDecl*>();
  const auto* made = value.getLValueBase().dyn_cast<const clang::Expr*>();
  const auto* code = llvm::dyn_cast_or_null<clang::FunctionDecl>(named);
  std::optional<std::uint32_t> number;
  if (code != nullptr) number = function(*code);
  if (const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(named);
      variable != nullptr && !variable->hasLocalStorage())
    number = table(*variable);
  if (const auto* text = llvm::dyn_cast_or_null<clang::StringLiteral>(made)) number = table(*text);
  const auto* temporary = llvm::dyn_cast_or_null<clang::MaterializeTemporaryExpr>(made);
  if (temporary != nullptr && temporary->getStorageDuration() == clang::SD_Static &&
      source.is_unchanging(temporary->getType())) {
    if (const clang::APValue* held = temporary->getOrCreateValue(false))
      number = table(temporary, *held, temporary->getType());
  }
  if (number)
    into.links.push_back({at, code != nullptr ? Op::function : Op::table, *number,
                          static_cast<std::uint32_t>(value.getLValueOffset().getQuantity())});
  return number.has_value();
}

bool Translation::write(ir::Table& into, std::uint32_t at, const clang::APValue& value, clang::QualType type) {
  if (value.isLValue()) return write_pointer(into, at, value);
  if (const auto bits = bits_of(value, source)) {
    for (std::uint32_t i = 0; i < std::min(source.size(type), 8u); ++i)
      into.bytes[at + i] = static_cast<std::uint8_t>(*bits >> 8 * i);
    return source.scalar(type) != Type::none;
  }
  const auto write_field = [&](const clang::APValue& part, const clang::FieldDecl* field) {
    return !field->isBitField() && write(into, at + source.offset(*field), part, field->getType());
  };
  if (value.isUnion())
    return value.getUnionField() == nullptr || write_field(value.getUnionValue(), value.getUnionField());
  if (value.isArray()) {
    const clang::QualType element = source.ast.getAsArrayType(type)->getElementType();
    for (unsigned i = 0; i < value.getArraySize(); ++i) {
      const clang::APValue& each =
          i < value.getArrayInitializedElts() ? value.getArrayInitializedElt(i) : value.getArrayFiller();
      if (!write(into, at + i * source.size(element), each, element)) return false;
    }
    return true;
  }
  if (!value.isStruct()) return value.isAbsent() || value.isIndeterminate();
  const clang::CXXRecordDecl& record = *type->getAsCXXRecordDecl();
  unsigned i = 0;
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    if (!write(into, at + source.offset(record, *base.getType()->getAsCXXRecordDecl()), value.getStructBase(i++),
               base.getType()))
      return false;
  }
  return std::ranges::all_of(record.fields(), [&](const clang::FieldDecl* field) {
    return write_field(value.getStructField(field->getFieldIndex()), field);
  });
}

std::uint32_t Translation::component(clang::QualType type, const std::string& spelling) {
  components.try_emplace(spelling, type);
  return number_in(module.components, spelling);
}

ir::Position Translation::position(clang::SourceLocation location) {
  const SourceLine at = source.line(location);
  return at.line != 0 ? ir::Position{number_in(module.files, at.file), at.line} : ir::Position{};
}

}  // namespace throng::detail::frontend
