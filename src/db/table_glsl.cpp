#include "db/table_glsl.hpp"

#include <bit>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/glsl_name.hpp"
#include "db/bad_access.hpp"

namespace throng::detail {
namespace {

constexpr std::string_view library_files =
#include "gpu.glsl.inc"
// Each file comes after those that it includes.
#include "fault.glsl.inc"
#include "mirror.glsl.inc"
#include "table.glsl.inc"
    ;

bool takes_atomics(const Schema& type) {
  const Scalar scalar = type.scalar_type();
  return type.kind() == Schema::Kind::scalar &&
         (scalar == Scalar::int32 || scalar == Scalar::uint32 || scalar == Scalar::int64 || scalar == Scalar::uint64);
}

bool holds_bool(const Schema& type) {
  if (type.kind() == Schema::Kind::array) return holds_bool(type.element());
  if (type.members().empty()) return type.scalar_type() == Scalar::boolean;
  return std::ranges::any_of(type.members(), [](const Schema::Member& member) { return holds_bool(member.type); });
}

/// Statements that store `value` at `place`. glslang gives wrong alignments to the parts of a whole that holds a
/// `bool`, and a user's build may compile this text, so such a whole is taken apart here.
std::string assignment(const Schema& type, const std::string& place, const std::string& value, int depth = 0) {
  const bool is_array = type.kind() == Schema::Kind::array;
  if ((!is_array && type.members().empty()) || !holds_bool(type)) return fmt::format("{} = {}; ", place, value);
  if (is_array) {
    const std::string index = fmt::format("[k{}]", depth);
    return fmt::format("for (uint k{0} = 0u; k{0} < {1}u; ++k{0}) {{ {2}}} ", depth, type.count(),
                       assignment(type.element(), place + index, value + index, depth + 1));
  }
  std::string text;
  for (const Schema::Member& member : type.members()) {
    const std::string field = "." + glsl_name(member.name);
    text += assignment(member.type, place + field, value + field, depth);
  }
  return text;
}

/// One table's accessors. Each exists twice: by index, and by `Row`, which also checks the generation.
class AccessorWriter {
 public:
  AccessorWriter(const TableShape& table, const TableGlslOptions& options, const AccessReport& report, GlslTypes& types)
      : table_(table), options_(options), report_(report), types_(types) {}

  std::string write() && {
    const bool is_struct = table_.schema.kind() == Schema::Kind::structure;
    const Schema fields = is_struct ? table_.schema : Schema::structure("Fields", {{"value", table_.schema}});
    const std::string whole = TableGlsl::whole_block(table_.name);
    write_block(TableGlsl::fields_block(table_.name), types_.members(fields));
    write_block(whole, fmt::format("  {} value;\n", types_.declare(table_.schema)));
    write_lookups();
    write_part({.type = table_.schema, .place = whole + "(at).value"});
    if (is_struct) write_members({.type = fields, .place = TableGlsl::fields_block(table_.name) + "(at)"});
    return std::move(text_);
  }

 private:
  struct Part {
    const Schema& type;
    std::string suffix;  ///< Of its accessors' names.
    std::string place;   ///< An lvalue, given the row's address `at` and, for an element, its position `i`.
    std::uint32_t elements = 0;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] std::string named(std::string_view what) const { return glsl_name(table_.name, what); }
  [[nodiscard]] std::string descriptor() const { return TableGlsl::descriptor(table_.name); }
  [[nodiscard]] std::string own(std::string_view what) const {
    return glsl_name(fmt::format("throng_{}", what), table_.name);
  }

  /// A statement. `words` are the three that `BadAccess` describes.
  [[nodiscard]] std::string report(std::string_view condition, BadAccess kind, std::string_view words) const {
    if (!options_.report) return {};
    const std::string source =
        report_.source.empty() ? fmt::format("throng_table_faults({}())", descriptor()) : report_.source;
    return fmt::format("if ({}) throng_report_fault({}, {}u, uvec4({}, {})); ", condition, source,
                       report_.first_site + static_cast<std::uint32_t>(kind), words, report_.last_word);
  }

  void write_block(const std::string& name, const std::string& members) {
    text_ += fmt::format("layout(buffer_reference, scalar, buffer_reference_align = {}) {}buffer {} {{\n{}}};\n",
                         std::min(table_.schema.alignment(), 8u), options_.access == Access::read ? "readonly " : "",
                         name, members);
  }

  void write_lookups() {
    const auto lookup = [this](std::string_view name, std::string_view by_index, BadAccess kind, BadAccess by_handle) {
      text_ += fmt::format(
          "uvec2 {0}(uint row) {{ const uvec2 at = {2}({1}(), row); {3}return at; }}\n"
          "uvec2 {0}(Row row) {{ const uvec2 at = throng_find_handle({1}(), row.index, row.generation); {4}return at; "
          "}}\n",
          own(name), descriptor(), by_index, report("throng_is_null(at)", kind, "row, 0u, 0u"),
          report("throng_is_null(at)", by_handle, "row.index, row.generation, 0u"));
    };
    text_ += fmt::format("ThrongTable {}() {{ return ThrongTable({}, {}u, {}u); }}\n", descriptor(), options_.address,
                         std::countr_zero(table_.page_rows), table_.schema.size());
    // A dead row is zeros, so only a read that reports has to look at occupancy.
    lookup("read", options_.report ? "throng_find_live" : "throng_find", BadAccess::read, BadAccess::read_by_handle);
    lookup("write", "throng_find_live", BadAccess::write, BadAccess::write_by_handle);

    text_ += fmt::format(
        "const uint {page_rows} = {rows}u;\n"
        "uint {size}() {{ return throng_table_size({table}()); }}\n"
        "uint {page_size}(uint page) {{ return throng_page_size({table}(), page); }}\n"
        "bool {contains}(uint row) {{ return !throng_is_null(throng_find_live({table}(), row)); }}\n"
        "bool {contains}(Row row) {{ return !throng_is_null(throng_find_handle({table}(), row.index, row.generation)); "
        "}}\n"
        "bool {contains}(RowRun run) {{ return {contains}(run.first); }}\n"
        "Row {row_at}(uint row) {{\n"
        "  const uint generation = throng_live_generation({table}(), row);\n"
        "  return Row(generation != 0u ? row : 0u, generation);\n}}\n"
        "Row {row_at}(RowRun run, uint position) {{\n"
        "  const bool bad = position >= run.count || !{contains}(run.first);\n"
        "  {report}if (bad) return Row(0u, 0u);\n"
        "  return {row_at}(run.first.index + position);\n}}\n"
        "uint {first}() {{ return throng_live_from({table}(), 0u); }}\n"
        "uint {next}(uint row) {{ return row == no_row ? no_row : throng_live_from({table}(), row + 1u); }}\n",
        fmt::arg("table", descriptor()), fmt::arg("page_rows", named("page_rows")), fmt::arg("rows", table_.page_rows),
        fmt::arg("size", named("size")), fmt::arg("page_size", named("page_size")),
        fmt::arg("contains", named("contains")), fmt::arg("row_at", named("row_at")), fmt::arg("first", named("first")),
        fmt::arg("next", named("next")),
        fmt::arg("report", report("bad", BadAccess::run, "run.first.index, position, run.count")));
  }

  /// Outer fields come first, so that `kids_count` keeps its accessors beside a `kids` that has a `count`.
  void write_members(const Part& row) {
    std::map<std::string, std::uint32_t> depths;
    for (std::deque<Part> structures{row}; !structures.empty(); structures.pop_front()) {
      const Part& outer = structures.front();
      for (const Schema::Member& member : outer.type.members()) {
        const Part part{.type = member.type,
                        .suffix = outer.suffix + "_" + member.name,
                        .place = outer.place + "." + glsl_name(member.name),
                        .depth = outer.depth + 1};
        if (const auto [first, is_new] = depths.emplace(named(part.suffix), part.depth); is_new) {
          write_part(part);
        } else if (first->second == part.depth) {
          fail(ErrorCode::invalid_argument, "table '{}': two fields would both have the accessor {}; rename one",
               table_.name, named("get" + part.suffix));
        }
        if (member.type.kind() == Schema::Kind::structure) structures.push_back(part);
      }
    }
  }

  void write_part(const Part& part) {
    const std::string type = types_.declare(part.type);
    write_function(part, "get", "", "");
    if (options_.access == Access::write) {
      write_function(part, "set", fmt::format(", {} value", type), assignment(part.type, part.place, "value"));
      if (takes_atomics(part.type)) write_atomics(part, type);
    }
    const bool indexed = part.type.kind() == Schema::Kind::array ||
                         (part.type.kind() == Schema::Kind::vector && takes_atomics(part.type.element()));
    if (indexed && part.elements == 0)
      write_part({part.type.element(), part.suffix, part.place + "[i]", part.type.count()});
  }

  void write_atomics(const Part& part, const std::string& type) {
    constexpr std::pair<const char*, const char*> operations[] = {
        {"add", "Add"}, {"min", "Min"}, {"max", "Max"},          {"and", "And"},
        {"or", "Or"},   {"xor", "Xor"}, {"exchange", "Exchange"}};
    if (part.type.size() == 8) text_ += "#extension GL_EXT_shader_atomic_int64 : enable\n";
    for (const auto& [name, function] : operations) {
      write_function(part, fmt::format("atomic_{}", name), fmt::format(", {} value", type),
                     fmt::format("return atomic{}({}, value);", function, part.place));
    }
    write_function(part, "atomic_compare_swap", fmt::format(", {0} expected, {0} value", type),
                   fmt::format("return atomicCompSwap({}, expected, value);", part.place));
  }

  /// Statements that return the part, or zeros if `guard` holds. They load in either case, as mirror.glsl explains.
  std::string load(const Part& part, std::string_view guard) {
    return fmt::format(
        "const bool bad = {0}; at = bad ? {1}().root : at; {2}{3} value = {4}; if (bad) value = {5}; return value;",
        guard, descriptor(), part.elements > 0 ? "i = bad ? 0u : i; " : "", types_.declare(part.type), part.place,
        GlslTypes::zero(part.type));
  }

  /// A function that finds its row and loads the part or does `action`, or else returns zeros and does nothing.
  void write_function(const Part& part, std::string_view verb, std::string_view parameters, std::string_view action) {
    const bool returns = verb != "set";
    for (const std::string_view key : {"uint", "Row"}) {
      std::string guard = "throng_is_null(at)";
      std::string element_report;
      if (part.elements > 0) {
        const std::string past_end = fmt::format("i >= {}u", part.elements);
        guard += " || " + past_end;
        element_report = report(past_end, BadAccess::element,
                                fmt::format("{}, i, {}u", key == "Row" ? "row.index" : "row", part.elements));
      }
      const std::string body = verb == "get" ? load(part, guard)
                                             : fmt::format("if ({}) return {}; {}", guard,
                                                           returns ? GlslTypes::zero(part.type) : "", action);
      text_ += fmt::format("{} {}({} row{}{}) {{ uvec2 at = {}(row); {}{} }}\n",
                           returns ? types_.declare(part.type) : "void", named(std::string(verb) + part.suffix), key,
                           part.elements > 0 ? ", uint i" : "", parameters, own(verb == "get" ? "read" : "write"),
                           element_report, body);
    }
  }

  const TableShape& table_;
  const TableGlslOptions& options_;
  const AccessReport& report_;
  GlslTypes& types_;
  std::string text_;
};

}  // namespace

TableShape shape_of(const TableCore& table) noexcept { return {table.name, table.schema, table.mirror.page_rows()}; }

std::string standalone_glsl(const TableShape& table, const TableGlslOptions& options) {
  if (options.address.empty()) {
    fail(ErrorCode::invalid_argument, "table '{}': TableGlslOptions::address must say where the shader finds the table",
         table.name);
  }
  TableGlsl glsl;
  glsl.add(table, options);
  return glsl.declarations() + glsl.accessors();
}

void TableGlsl::add(const TableShape& table, const TableGlslOptions& options, const AccessReport& report) {
  if (!prefixes_.insert(glsl_name(descriptor(table.name), "")).second) {
    fail(ErrorCode::invalid_argument,
         "table '{}' has the same name in GLSL as another table of this shader; rename one", table.name);
  }
  types.declare(schema_of<RowRun>());
  accessors_ += AccessorWriter(table, options, report, types).write();
}

std::string TableGlsl::declarations() const {
  return glsl_layout_version() + without_includes(library_files) + types.text();
}

std::string TableGlsl::fields_block(std::string_view table) { return glsl_name("throng_fields", table); }
std::string TableGlsl::whole_block(std::string_view table) { return glsl_name("throng_whole", table); }
std::string TableGlsl::descriptor(std::string_view table) { return glsl_name("throng_table", table); }

}  // namespace throng::detail
