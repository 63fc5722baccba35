#pragma once

#include <map>

#include "kernel/frontend/source.hpp"

namespace throng::detail::frontend {

/// Collects the user's types whose bytes pass between the program and a kernel on the GPU. Clang and the user's
/// compiler must lay those out alike, and so must a reloaded header and the one that was built.
class SharedTypes {
 public:
  explicit SharedTypes(const Source& source) noexcept : source_(source) {}

  /// With the types of its parts and its template arguments.
  void add(clang::QualType written);

  std::map<std::string, std::string> definitions;  ///< In words, by name.
  std::map<std::string, LayoutCheck> checks;

 private:
  void add_record(clang::QualType type, const clang::CXXRecordDecl& record, std::string& definition);

  const Source& source_;
};

}  // namespace throng::detail::frontend
