#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/schema/glsl_types.hpp"
#include "db/table_core.hpp"

namespace throng::detail {

/// All that a table's GLSL depends on.
struct TableShape {
  std::string_view name;
  const Schema& schema;
  std::uint32_t page_rows = 0;
};

[[nodiscard]] TableShape shape_of(const TableCore& table) noexcept;

/// The table's `LayoutStamp`, which accessors that may be compiled ahead of time compare with their own.
[[nodiscard]] std::uint32_t stamp_of(const TableShape& table);

/// One table's accessors with all that they need, for a user's shader.
[[nodiscard]] std::string standalone_glsl(const TableShape& table, const TableGlslOptions& options);

/// Writes the GLSL accessors of the tables that one shader uses.
class TableGlsl {
 public:
  /// Accessors report a `BadAccess` to the table's own fault source. Given a `first_site`, they instead call the
  /// shader's `throng_fail(uint site, uvec3 words)`, with sites from that one on.
  void add(const TableShape& table, const TableGlslOptions& options, std::optional<std::uint32_t> first_site = {});

  /// The shared library of functions, then the types.
  [[nodiscard]] std::string declarations() const;
  [[nodiscard]] const std::string& accessors() const noexcept { return accessors_; }

  /// The reference type whose members are the table's fields, the one whose member `value` is a whole row, and the
  /// function that gives its `ThrongTable`.
  [[nodiscard]] static std::string fields_block(std::string_view table);
  [[nodiscard]] static std::string whole_block(std::string_view table);
  [[nodiscard]] static std::string descriptor(std::string_view table);

  GlslTypes types;

 private:
  std::string accessors_;
  std::set<std::string> prefixes_;
};

}  // namespace throng::detail
