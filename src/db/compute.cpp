#include "throng/db/compute.hpp"

#include <fmt/format.h>

#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"
#include "throng/shader/compiler.hpp"

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "core/text.hpp"
#include "db/bad_access.hpp"
#include "db/database_state.hpp"
#include "db/table_glsl.hpp"

namespace throng {
namespace detail {
namespace {

constexpr std::uint32_t compute_group_size = 128;

/// An invocation keeps its first failure and reports it at the end, so that a check adds no store to the code around
/// it.
constexpr std::string_view failure_glsl = R"(uvec4 throng_failure = uvec4(0u, 0u, 0u, no_row);
void throng_fail(const uint site, const uvec3 words) {
  throng_failure = mix(throng_failure, uvec4(words, site), bvec4(throng_failure.w == no_row));
}
)";

/// Each table once, with the widest access that was asked for.
std::vector<TableAccess> distinct_tables(const DatabaseState& database, std::span<const TableAccess> named) {
  if (named.empty()) fail(ErrorCode::invalid_argument, "a compute pass needs a table to run over");
  std::vector<TableAccess> tables;
  for (const TableAccess& entry : named) {
    if (entry.table == nullptr) fail(ErrorCode::invalid_argument, "a compute pass names a null table");
    const TableCore& core = core_of(*entry.table);
    if (&core.database != &database) {
      fail(ErrorCode::invalid_argument, "a compute pass names {}, which is in another database", core.label());
    }
    const auto known = std::ranges::find(tables, &core.front, &TableAccess::table);
    if (known == tables.end()) {
      tables.push_back({&core.front, entry.access});
    } else if (entry.access == Access::write) {
      known->access = Access::write;
    }
  }
  return tables;
}

/// The addresses of the tables and of the pass's fault source, then the parameters.
Schema arguments_schema(std::span<const TableAccess> tables, std::span<const Schema::Member> parameters) {
  std::vector<Schema::Member> members;
  members.reserve(tables.size() + 1 + parameters.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    members.push_back({fmt::format("throng_root{}", i), Schema::vector(Scalar::uint32, 2)});
  }
  members.push_back({"throng_faults", Schema::vector(Scalar::uint32, 2)});
  for (const Schema::Member& parameter : parameters) {
    if (parameter.name == "row" || parameter.name == "self") {
      fail(ErrorCode::invalid_argument, "a parameter cannot be called '{}', which a compute pass defines itself",
           parameter.name);
    }
    members.push_back(parameter);
  }
  return Schema::structure("the parameter list", std::move(members));
}

/// A row that may be written is a reference, so only the fields that the body assigns are stored. One that may not is a
/// constant copy, because glslang lets a shader write through a `readonly` reference.
std::string row_declaration(const TableCore& table, Access access, GlslTypes& types) {
  if (access == Access::write) return fmt::format("{0} row = {0}(throng_at);", TableGlsl::fields_block(table.name));
  const std::string type = types.declare(table.schema);
  const std::string value = TableGlsl::whole_block(table.name) + "(throng_at).value";
  if (table.schema.kind() == Schema::Kind::structure) return fmt::format("const {} row = {};", type, value);
  return fmt::format("struct ThrongValue {{ {} value; }}; const ThrongValue row = ThrongValue({});", type, value);
}

std::string compute_source(std::span<const TableAccess> tables, const Schema& arguments,
                           const ComputeOptions& options) {
  TableGlsl glsl;
  const std::string members = glsl.types.members(arguments);
  const std::string block =
      arguments.size() <= Dispatch::max_push_bytes
          ? fmt::format("layout(push_constant, scalar) uniform ThrongArguments {{\n{}}} throng_arguments;\n", members)
          : fmt::format(
                "layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer ThrongArguments "
                "{{\n{}}};\n"
                "layout(push_constant) uniform ThrongPush {{ ThrongArguments throng_arguments; }};\n",
                members);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    glsl.add(shape_of(core_of(*tables[i].table)), {fmt::format("throng_arguments.throng_root{}", i), tables[i].access},
             static_cast<std::uint32_t>(i) * bad_access_kinds);
  }
  std::string parameters;
  for (const Schema::Member& parameter : options.parameters) {
    parameters += fmt::format("  const {0} {1} = throng_arguments.{1};\n", glsl.types.declare(parameter.type),
                              glsl_name(parameter.name));
  }

  const TableCore& main = core_of(*tables.front().table);
  const std::string row = row_declaration(main, tables.front().access, glsl.types);
  return fmt::format(R"(#version 460
#extension GL_GOOGLE_cpp_style_line_directive : require
{declarations}layout(local_size_x = {group_size}) in;
{block}{failure}{accessors}uint throng_checked_index(const uint index, const uint count) {{
  if (index < count) return index;
  throng_fail({index_site}u, uvec3(0u, index, count));
  return 0u;
}}
bool throng_has_failed() {{ return throng_failure.w != no_row; }}
#line 1 "helpers"
{helpers}
#line 1 "generated"
void throng_body(const uvec2 throng_at, const Row self) {{
  {row}
{parameters}#line 1 "body"
{body}
}}
#line 1000 "generated"
void main() {{
  throng_checked_index(0u, 1u);
  const ThrongTable table = {table}();
  const uint page_groups = (1u << table.page_shift) / gl_WorkGroupSize.x;
  if (throng_group() / page_groups >= ThrongRoot(table.root).page_count) return;
  const uint page_index = throng_nth_page(table.root, throng_group() / page_groups);
  const uvec2 page = throng_resident_page(table.root, page_index);
  const uint slot = throng_group() % page_groups * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  if (!throng_occupied(table, page, slot)) return;
  const uint index = (page_index << table.page_shift) + slot;
  throng_body(throng_offset(page, slot * table.row_bytes), Row(index, throng_generation(table, page, slot)));
  if (throng_has_failed()) {{
    throng_report_fault(throng_arguments.throng_faults, throng_failure.w, uvec4(throng_failure.xyz, index));
  }}
}}
)",
                     fmt::arg("declarations", glsl.declarations()),
                     fmt::arg("group_size", std::min(compute_group_size, main.mirror.page_rows())),
                     fmt::arg("index_site", tables.size() * bad_access_kinds), fmt::arg("block", block),
                     fmt::arg("failure", failure_glsl), fmt::arg("accessors", glsl.accessors()),
                     fmt::arg("helpers", without_byte_order_mark(options.helpers)), fmt::arg("row", row),
                     fmt::arg("parameters", parameters), fmt::arg("body", without_byte_order_mark(options.body)),
                     fmt::arg("table", TableGlsl::descriptor(main.name)));
}

/// Passes have no names, so the start of the body says which of a table's it is.
std::shared_ptr<FaultSource> open_pass_faults(Gpu& gpu, std::string_view name, std::span<const TableAccess> tables,
                                              std::string_view body) {
  constexpr std::size_t longest_quote = 60;
  body = without_byte_order_mark(body);
  body.remove_prefix(std::min(body.find_first_not_of(" \t\r\n"), body.size()));
  std::vector<FaultSite> sites;
  for (const TableAccess& entry : tables) add_bad_access_sites(sites, "at row $3 it", entry.table->name());
  sites.push_back({.text = "at row $3 it used index $-1 of an array, vector or matrix of $2"});
  return gpu.faults.open(
      fmt::format("{} that starts \"{}\"", name, body.substr(0, std::min(body.find_first_of("\r\n"), longest_quote))),
      std::move(sites));
}

}  // namespace

/// What an `AnyCompute` holds: the shader that is generated round its body, and the arguments and uses of its dispatch.
class ComputePass {
 public:
  ComputePass(DatabaseState& database, const ComputeOptions& options)
      : database_(database),
        database_lifetime_(database.lifetime),
        tables_(distinct_tables(database, options.tables)),
        name_(fmt::format("the compute pass over {}", main().label())),
        schema_(arguments_schema(tables_, options.parameters)),
        arguments_(schema_.size()),
        pipeline_(database.context, {.name = name_,
                                     .spirv = shader_compiler(database.context)
                                                  .compile({.name = name_,
                                                            .text = compute_source(tables_, schema_, options),
                                                            .check_indices = true})}),
        faults_(open_pass_faults(gpu_of(database.context), name_, tables_, options.body)) {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const DeviceAddress address = tables_[i].table->address();
      std::memcpy(&arguments_[i * sizeof(address)], &address, sizeof(address));
      uses_.push_back(tables_[i].table->use(tables_[i].access));
    }
    std::ranges::copy(bytes_of(faults_->address()), &arguments_[tables_.size() * sizeof(DeviceAddress)]);
    if (arguments_.size() > Dispatch::max_push_bytes) {
      overflow_.emplace(database.context, BufferOptions{.name = "parameters", .size = arguments_.size()});
      uses_.push_back(overflow_->use(Access::read));
    }
  }

  void run(std::span<const std::span<const std::byte>> arguments) {
    if (database_lifetime_.expired())
      fail(ErrorCode::invalid_state, "{} cannot run: its database has been destroyed", name_);
    set_arguments(arguments);
    if (main().slots.size() == 0) return;
    const DeviceAddress overflow = overflow_ ? overflow_->address() : 0;
    if (overflow_) upload(*overflow_, arguments_);
    // The flush releases emptied pages, so it comes before they are counted.
    gpu_of(database_.context).prepare(uses_, name_);
    const auto pages = static_cast<std::uint32_t>(main().mirror.resident_pages().size());
    pipeline_.dispatch({.groups = pages * divide_up(main().mirror.page_rows(), compute_group_size),
                        .push = overflow_ ? bytes_of(overflow) : arguments_,
                        .uses = uses_});
    if (database_.options.checked) wait_for_checks(gpu_of(database_.context));
  }

 private:
  [[nodiscard]] const TableCore& main() const noexcept { return core_of(*tables_.front().table); }

  void set_arguments(std::span<const std::span<const std::byte>> arguments) {
    const auto parameters = schema_.members().subspan(tables_.size() + 1);
    if (arguments.size() != parameters.size()) {
      fail(ErrorCode::invalid_argument, "{} takes {} arguments, not {}", name_, parameters.size(), arguments.size());
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].size() != parameters[i].type.size()) {
        fail(ErrorCode::invalid_argument, "{}: '{}' takes {} bytes, not {}", name_, parameters[i].name,
             parameters[i].type.size(), arguments[i].size());
      }
      std::ranges::copy(arguments[i], &arguments_[parameters[i].offset]);
    }
  }

  DatabaseState& database_;
  std::weak_ptr<const void> database_lifetime_;
  std::vector<TableAccess> tables_;
  std::string name_;
  Schema schema_;
  std::vector<std::byte> arguments_;
  Pipeline pipeline_;
  std::shared_ptr<FaultSource> faults_;
  std::vector<Use> uses_;
  std::optional<Buffer> overflow_;  // For arguments that do not fit in push constants.
};

}  // namespace detail

AnyCompute Database::compute(const ComputeOptions& options) {
  return AnyCompute(std::make_unique<detail::ComputePass>(*state_, options));
}

AnyCompute::AnyCompute(std::unique_ptr<detail::ComputePass> pass) noexcept : pass_(std::move(pass)) {}
AnyCompute::AnyCompute(AnyCompute&&) noexcept = default;
AnyCompute& AnyCompute::operator=(AnyCompute&&) noexcept = default;
AnyCompute::~AnyCompute() = default;

void AnyCompute::run_bytes(std::span<const std::span<const std::byte>> arguments) { pass_->run(arguments); }

}  // namespace throng
