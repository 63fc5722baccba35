#include "db/table_glsl.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "core/schema/glsl_packing.hpp"
#include "core/schema/layout_stamp.hpp"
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

std::string literal(BadAccess kind) { return fmt::format("{}u", static_cast<std::uint32_t>(kind)); }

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
  for (const Schema::Member& member : glsl_members(type)) {
    const std::string field = "." + member.name;
    text += assignment(member.type, place + field, value + field, depth);
  }
  return text;
}

/// Writes the GLSL accessors of one table. Each exists twice: by index, and by `Row`, which also checks the generation.
class AccessorWriter {
 public:
  AccessorWriter(const TableShape& table, const TableGlslOptions& options, std::optional<std::uint32_t> first_site,
                 GlslTypes& types)
      : table_(table), options_(options), first_site_(first_site), types_(types) {}

  std::string write() && {
    const bool is_struct = table_.schema.kind() == Schema::Kind::structure;
    const Schema fields = is_struct ? table_.schema : Schema::structure("Fields", {{"value", table_.schema}});
    const std::string whole = TableGlsl::whole_block(table_.name);
    write_block(TableGlsl::fields_block(table_.name), types_.members(fields));
    write_block(whole, fmt::format("  {} value;\n", types_.declare(table_.schema)));
    write_lookups();
    write_part({.type = table_.schema, .place = whole + "(base).value"});
    if (is_struct) write_members({.type = fields, .place = TableGlsl::fields_block(table_.name) + "(base)"});
    return std::move(text_);
  }

 private:
  struct Part {
    const Schema& type;
    std::string suffix;  ///< Of its accessors' names.
    std::string place;   ///< An expression, given the row's address `base` and, for an element, its `element`.
    std::uint32_t elements = 0;
    std::uint32_t depth = 0;
    std::uint32_t offset = 0;  ///< Of a structure, in the row.
  };

  [[nodiscard]] std::string named(std::string_view what) const { return glsl_name(table_.name, what); }
  [[nodiscard]] std::string descriptor() const { return TableGlsl::descriptor(table_.name); }
  [[nodiscard]] std::string own(std::string_view what) const {
    return glsl_name(fmt::format("throng_{}", what), table_.name);
  }

  /// A statement, from expressions for a `BadAccess` and its three words.
  [[nodiscard]] std::string report(std::string_view kind, std::string_view words) const {
    if (!options_.report) return {};
    if (first_site_) return fmt::format("throng_fail({}u + {}, uvec3({})); ", *first_site_, kind, words);
    return fmt::format("throng_report_fault(throng_table_faults({}()), {}, uvec4({}, 0u)); ", descriptor(), kind,
                       words);
  }

  /// A statement that returns `nothing` unless the table is laid out as this text assumes. A pass's text always is.
  [[nodiscard]] std::string unless_stale(std::string_view nothing) const {
    return first_site_ ? "" : fmt::format("if ({}()) return {}; ", own("is_stale"), nothing);
  }

  void write_staleness() {
    // A store costs a compute shader nothing, so only the other stages go without the report when asked to.
    const bool stores = options_.report || options_.access == Access::write;
    text_ += fmt::format(
        "bool {0}() {{\n"
        "  const uint stamp = ThrongRoot({1}().root).stamp;\n"
        "#if {2} || defined(GL_COMPUTE_SHADER)\n"
        "  if (stamp != {3}u) throng_report_fault(throng_table_faults({1}()), {4}, uvec4(0u));\n"
        "#endif\n"
        "  return stamp != {3}u;\n}}\n",
        own("is_stale"), descriptor(), stores ? 1 : 0, stamp_of(table_), literal(BadAccess::stale));
  }

  void write_block(const std::string& name, const std::string& members) {
    text_ += fmt::format("layout(buffer_reference, scalar, buffer_reference_align = {}) {}buffer {} {{\n{}}};\n",
                         std::clamp(table_.schema.alignment(), 4u, 8u),
                         options_.access == Access::read ? "readonly " : "", name, members);
  }

  void write_lookups() {
    const auto lookup = [this](std::string_view name, std::string_view by_index) {
      text_ += fmt::format(
          "uvec2 {0}(uint row) {{ {3}return {2}({1}(), row); }}\n"
          "uvec2 {0}(Row row) {{ {3}return throng_find_handle({1}(), row.index, row.generation); }}\n",
          own(name), descriptor(), by_index, unless_stale("uvec2(0u)"));
    };
    text_ += fmt::format("ThrongTable {}() {{ return ThrongTable({}, {}u, {}u); }}\n", descriptor(), options_.address,
                         std::countr_zero(table_.page_rows), table_.schema.size());
    if (!first_site_) write_staleness();
    // A dead row is zeros, so only a read that reports has to look at occupancy.
    lookup("read", options_.report ? "throng_find_live" : "throng_find");
    lookup("write", "throng_find_live");

    text_ += fmt::format(
        "const uint {page_rows} = {rows}u;\n"
        "uint {size}() {{ {or_zero}return throng_table_size({table}()); }}\n"
        "uint {page_size}(uint page) {{ {or_zero}return throng_page_size({table}(), page); }}\n"
        "bool {contains}(uint row) {{ {or_false}return !throng_is_null(throng_find_live({table}(), row)); }}\n"
        "bool {contains}(Row row) {{ {or_false}return !throng_is_null(throng_find_handle({table}(), row.index, "
        "row.generation)); "
        "}}\n"
        "bool {contains}(RowRun run) {{ return {contains}(run.first); }}\n"
        "Row {row_at}(uint row) {{\n"
        "  {or_null}const uint generation = throng_live_generation({table}(), row);\n"
        "  return Row(generation != 0u ? row : 0u, generation);\n}}\n"
        "Row {row_at}(RowRun run, uint position) {{\n"
        "  if (position >= run.count || !{contains}(run.first)) {{ {report}return Row(0u, 0u); }}\n"
        "  return {row_at}(run.first.index + position);\n}}\n"
        "uint {first}() {{ {or_no_row}return throng_live_from({table}(), 0u); }}\n"
        "uint {next}(uint row) {{ {or_no_row}return row == no_row ? no_row : throng_live_from({table}(), row + 1u); "
        "}}\n",
        fmt::arg("table", descriptor()), fmt::arg("page_rows", named("page_rows")), fmt::arg("rows", table_.page_rows),
        fmt::arg("size", named("size")), fmt::arg("page_size", named("page_size")),
        fmt::arg("contains", named("contains")), fmt::arg("row_at", named("row_at")), fmt::arg("first", named("first")),
        fmt::arg("next", named("next")), fmt::arg("or_zero", unless_stale("0u")),
        fmt::arg("or_false", unless_stale("false")), fmt::arg("or_null", unless_stale("Row(0u, 0u)")),
        fmt::arg("or_no_row", unless_stale("no_row")),
        fmt::arg("report", report(literal(BadAccess::run), "run.first.index, position, run.count")));
  }

  /// Outer fields come first, so that `kids_count` keeps its accessors beside a `kids` that has a `count`.
  void write_members(const Part& row) {
    for (std::deque<Part> structures{row}; !structures.empty(); structures.pop_front()) {
      const Part& outer = structures.front();
      for (const Schema::Member& member : outer.type.members()) {
        if (is_packed(member)) {
          for (const PackedField& field : packed_fields(member)) write_packed(outer, field);
          continue;
        }
        const Part part{.type = member.type,
                        .suffix = outer.suffix + "_" + member.name,
                        .place = outer.place + "." + glsl_name(member.name),
                        .depth = outer.depth + 1,
                        .offset = outer.offset + member.offset};
        if (claim_name(part)) write_part(part);
        if (member.type.kind() == Schema::Kind::structure) structures.push_back(part);
      }
    }
  }

  /// False if an outer field has the name of the part's accessors.
  bool claim_name(const Part& part) {
    const auto [first, is_new] = depths_.emplace(named(part.suffix), part.depth);
    if (!is_new && first->second == part.depth) {
      fail(ErrorCode::invalid_argument, "table '{}': two fields would both have the accessor {}; rename one",
           table_.name, named("get" + part.suffix));
    }
    return is_new;
  }

  /// An accessor takes one index at most. Fields in more arrays than that are reached through their struct.
  void write_packed(const Part& outer, const PackedField& field) {
    if (field.dimensions.size() > 1) return;
    const PackedField::Dimension array = field.dimensions.empty() ? PackedField::Dimension{} : field.dimensions.front();
    std::string at = fmt::format("{}u", outer.offset + field.offset);
    if (array.count != 0) at += fmt::format(" + element * {}u", array.stride);
    constexpr std::string_view words = "ThrongWords(base).at";
    const Schema type = field.value_type();
    const Part part{type, outer.suffix + "_" + field.path, field.load(words, at), array.count, outer.depth + 1};
    if (!claim_name(part)) return;
    write_function(part, "get", "", "");
    if (options_.access == Access::write)
      write_function(part, "set", fmt::format(", {} value", type.name()), field.store(words, at, true));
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
      write_part({part.type.element(), part.suffix, part.place + "[element]", part.type.count()});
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

  /// The report for a null `at` or a bad `i`. Every call is inlined, so one for both keeps shaders small.
  [[nodiscard]] std::string report_access(const Part& part, bool reads, bool by_handle) const {
    const BadAccess by_index = reads ? BadAccess::read : BadAccess::write;
    const BadAccess by_row = reads ? BadAccess::read_by_handle : BadAccess::write_by_handle;
    std::string kind = literal(by_handle ? by_row : by_index);
    std::string second_word = by_handle ? "row.generation" : "0u";
    if (part.elements > 0) {
      kind = fmt::format("(throng_is_null(at) ? {} : {})", kind, literal(BadAccess::element));
      second_word = fmt::format("throng_is_null(at) ? {} : i", second_word);
    }
    return report(kind, fmt::format("{}, {}, {}u", by_handle ? "row.index" : "row", second_word, part.elements));
  }

  /// A function that finds its row and gives the part or does `action`, or else reports and gives zeros.
  void write_function(const Part& part, std::string_view verb, std::string_view parameters, std::string_view action) {
    const bool reads = verb == "get";
    const bool indexed = part.elements > 0;
    const std::string type = verb != "set" ? types_.declare(part.type) : "void";
    const std::string zero = verb != "set" ? GlslTypes::zero(part.type) : "";
    for (const std::string_view key : {"uint", "Row"}) {
      const std::string failure = report_access(part, reads, key == "Row");
      text_ += fmt::format("{} {}({} row{}{}) {{ const uvec2 at = {}(row); const bool bad = throng_is_null(at){}; ",
                           type, named(std::string(verb) + part.suffix), key, indexed ? ", uint i" : "", parameters,
                           own(reads ? "read" : "write"), indexed ? fmt::format(" || i >= {}u", part.elements) : "");
      // A load is made in either case, as mirror.glsl explains.
      text_ += fmt::format("const uvec2 base = bad ? {}().root : at; {}", descriptor(),
                           indexed ? "const uint element = bad ? 0u : i; " : "");
      text_ += reads ? fmt::format("{} value = {}; if (bad) {{ {}value = {}; }} return value; }}\n", type, part.place,
                                   failure, zero)
                     : fmt::format("if (bad) {{ {}return {}; }} {} }}\n", failure, zero, action);
    }
  }

  const TableShape& table_;
  const TableGlslOptions& options_;
  std::optional<std::uint32_t> first_site_;
  GlslTypes& types_;
  std::map<std::string, std::uint32_t> depths_;  // Of the parts that have accessors, by their names.
  std::string text_;
};

}  // namespace

TableShape shape_of(const TableCore& table) noexcept { return {table.name, table.schema, table.mirror.page_rows()}; }

std::uint32_t stamp_of(const TableShape& table) { return LayoutStamp().add(table.schema).add(table.page_rows).value(); }

std::string standalone_glsl(const TableShape& table, const TableGlslOptions& options) {
  if (options.address.empty()) {
    fail(ErrorCode::invalid_argument, "table '{}': TableGlslOptions::address must say where the shader finds the table",
         table.name);
  }
  TableGlsl glsl;
  glsl.add(table, options);
  return glsl.declarations() + glsl.accessors();
}

void TableGlsl::add(const TableShape& table, const TableGlslOptions& options, std::optional<std::uint32_t> first_site) {
  if (!prefixes_.insert(glsl_name(descriptor(table.name), "")).second) {
    fail(ErrorCode::invalid_argument,
         "table '{}' has the same name in GLSL as another table of this shader; rename one", table.name);
  }
  types.declare(schema_of<RowRun>());
  accessors_ += AccessorWriter(table, options, first_site, types).write();
}

std::string TableGlsl::declarations() const {
  return glsl_layout_version() + without_includes(library_files) + types.text();
}

std::string TableGlsl::fields_block(std::string_view table) { return glsl_name("throng_fields", table); }
std::string TableGlsl::whole_block(std::string_view table) { return glsl_name("throng_whole", table); }
std::string TableGlsl::descriptor(std::string_view table) { return glsl_name("throng_table", table); }

}  // namespace throng::detail
