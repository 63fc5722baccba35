#pragma once

#include <set>
#include <string>

#include "core/glsl_types.hpp"
#include "db/table_core.hpp"

namespace throng::detail {

/// Writes the GLSL accessors of the tables that one shader uses.
class TableGlsl {
 public:
  void add(const TableCore& table, const GlslOptions& options);

  /// The shared library of functions, then the types.
  [[nodiscard]] std::string declarations() const;
  [[nodiscard]] const std::string& accessors() const noexcept { return accessors_; }

  /// The reference type whose members are the table's fields, and the function that gives its `ThrongTable`.
  [[nodiscard]] static std::string fields_block(const TableCore& table);
  [[nodiscard]] static std::string descriptor(const TableCore& table);

  GlslTypes types;

 private:
  std::string accessors_;
  std::set<std::string> prefixes_;
};

}  // namespace throng::detail
