#include "throng/db/database.hpp"

#include "core/fail.hpp"
#include "db/bad_access.hpp"
#include "db/database_state.hpp"
#include "db/table_glsl.hpp"

namespace throng {
namespace {

std::uint32_t choose_page_rows(std::string_view name, const Schema& schema, const TableOptions& options) {
  if (name.empty()) detail::fail(ErrorCode::invalid_argument, "a table of {} needs a name", schema.name());
  if (schema.size() % 4 != 0) {
    detail::fail(
        ErrorCode::invalid_argument,
        "table '{}': {} takes {} bytes, and a table's rows are whole 32-bit words; use a struct that is alignas(4)",
        name, schema.name(), schema.size());
  }
  if (options.page_rows == 0) return std::clamp(std::bit_floor((512u << 10) / schema.size()), 64u, 4096u);
  if (options.page_rows < 64 || options.page_rows > 1u << 20 || !std::has_single_bit(options.page_rows)) {
    detail::fail(ErrorCode::invalid_argument, "table '{}': page_rows is {}, and must be a power of two from 64 to 2^20",
                 name, options.page_rows);
  }
  return options.page_rows;
}

void check_same_table(const AnyTable& table, const Schema& schema, const TableOptions& options) {
  if (const std::string difference = table.schema().difference(schema); !difference.empty()) {
    detail::fail(ErrorCode::invalid_argument, "table '{}' holds {}, and was asked for with another type: {}",
                 table.name(), table.schema().name(), difference);
  }
  if (options.page_rows != 0 && options.page_rows != table.page_rows()) {
    detail::fail(ErrorCode::invalid_argument, "table '{}' has pages of {} rows, not {}", table.name(),
                 table.page_rows(), options.page_rows);
  }
}

}  // namespace

std::string table_glsl(std::string_view name, const Schema& schema, const TableGlslOptions& glsl,
                       const TableOptions& options) {
  return detail::standalone_glsl({name, schema, choose_page_rows(name, schema, options)}, glsl);
}

Database::Database(Context& context, const DatabaseOptions& options)
    : state_(new detail::DatabaseState{.shared_context = detail::share(context), .options = options}) {}

Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

AnyTable& Database::table(std::string_view name, const Schema& schema, const TableOptions& options) {
  if (AnyTable* known = find_table(name)) {
    check_same_table(*known, schema, options);
    return *known;
  }

  auto core =
      std::make_unique<detail::TableCore>(*state_, std::string(name), schema, choose_page_rows(name, schema, options));
  detail::reserve_more(state_->tables);
  state_->by_name.emplace(core->name, core.get());
  return state_->tables.emplace_back(std::move(core))->front;
}

AnyTable* Database::find_table(std::string_view name) const noexcept {
  const auto found = state_->by_name.find(name);
  return found != state_->by_name.end() ? &found->second->front : nullptr;
}

std::vector<AnyTable*> Database::tables() const {
  std::vector<AnyTable*> all;
  all.reserve(state_->tables.size());
  for (const auto& core : state_->tables) all.push_back(&core->front);
  return all;
}

void Database::check() { detail::wait_for_checks(detail::gpu_of(state_->context)); }

void Database::set_default_row(AnyTable& table, std::span<const std::byte> row) noexcept {
  std::ranges::copy(row, detail::core_of(table).attachment.initial.begin());
}

void* Database::typed_front(AnyTable& table) noexcept { return detail::core_of(table).typed_front; }

}  // namespace throng
