#include "kernel/frontend/translation.hpp"

#include <algorithm>

#include "kernel/frontend/body.hpp"

namespace throng::detail::frontend {
namespace {

/// False if the value holds a pointer, or something else that has no bytes of its own.
bool write_constant(const clang::APValue& value, clang::QualType type, std::span<std::uint8_t> bytes,
                    const Source& source) {
  if (const auto bits = bits_of(value, source)) {
    for (std::uint32_t i = 0; i < std::min(source.size(type), 8u); ++i)
      bytes[i] = static_cast<std::uint8_t>(*bits >> 8 * i);
    return source.scalar(type) != Type::none;
  }
  const auto write_field = [&](const clang::APValue& part, const clang::FieldDecl* field) {
    return !field->isBitField() && write_constant(part, field->getType(), bytes.subspan(source.offset(*field)), source);
  };
  bool is_plain = value.isAbsent() || value.isIndeterminate() || value.isArray() || value.isStruct() || value.isUnion();
  if (value.isArray()) {
    const clang::QualType element = source.ast.getAsArrayType(type)->getElementType();
    for (unsigned i = 0; is_plain && i < value.getArraySize(); ++i) {
      is_plain =
          write_constant(i < value.getArrayInitializedElts() ? value.getArrayInitializedElt(i) : value.getArrayFiller(),
                         element, bytes.subspan(std::size_t{i} * source.size(element)), source);
    }
  } else if (value.isUnion() && value.getUnionField() != nullptr) {
    is_plain = write_field(value.getUnionValue(), value.getUnionField());
  } else if (value.isStruct()) {
    const clang::CXXRecordDecl& record = *type->getAsCXXRecordDecl();
    unsigned i = 0;
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      const std::uint32_t offset = source.offset(record, *base.getType()->getAsCXXRecordDecl());
      is_plain = is_plain && write_constant(value.getStructBase(i++), base.getType(), bytes.subspan(offset), source);
    }
    for (const clang::FieldDecl* field : record.fields())
      is_plain = is_plain && write_field(value.getStructField(field->getFieldIndex()), field);
  }
  return is_plain;
}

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
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
  std::vector<std::uint8_t> bytes(source.size(type));
  if (!write_constant(value, type, bytes, source)) return std::nullopt;
  return table(key, {std::move(bytes)});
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
