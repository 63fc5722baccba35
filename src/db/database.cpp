#include "throng/db/database.hpp"

#include "throng/mirror/transfer.hpp"

#include "core/fail.hpp"
#include "db/database_state.hpp"
#include "db/table_glsl.hpp"

namespace throng {
namespace {

struct BadAccessRecord {
  detail::BadAccess kind;
  std::uint32_t table;
  std::uint32_t index;
};

std::uint32_t choose_page_rows(std::string_view name, const Schema& schema, const TableOptions& options) {
  if (name.empty()) detail::fail(ErrorCode::invalid_argument, "a table of {} needs a name", schema.name());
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

void detail::DatabaseState::throw_bad_access(std::string_view culprit) {
  if (!bad_access) return;
  BadAccessRecord record{};
  // Shaders reach the record without declaring it, so its barriers are placed by hand.
  gpu_of(context).commands.barrier();
  read_now(*bad_access, writable_bytes_of(record));
  if (record.kind == BadAccess::none) return;
  bad_access->fill(0);
  gpu_of(context).commands.barrier();

  const std::string& table = tables.at(record.table)->label();
  if (record.kind == BadAccess::element) {
    fail(ErrorCode::out_of_range, "{} went past the end of an array in row {} of {}", culprit, record.index, table);
  }
  if (record.kind == BadAccess::run) {
    fail(ErrorCode::out_of_range, "{} followed a run from row {} of {} past its end, or after its removal", culprit,
         record.index, table);
  }
  fail(ErrorCode::out_of_range, "{} {} row {} of {}, which is not there", culprit,
       record.kind == BadAccess::read ? "read" : "wrote", record.index, table);
}

std::string table_glsl(std::string_view name, const Schema& schema, const TableGlslOptions& glsl,
                       const TableOptions& options) {
  return detail::standalone_glsl({name, schema, choose_page_rows(name, schema, options)}, glsl);
}

Database::Database(Context& context, const DatabaseOptions& options)
    : state_(new detail::DatabaseState{.context = context, .options = options}) {
  if (!options.checked) return;
  state_->bad_access.emplace(context, BufferOptions{.name = "bad access", .size = sizeof(BadAccessRecord)}).fill(0);
  detail::gpu_of(context).commands.barrier();
}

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
  if (state_->bad_access) {
    const DeviceAddress record = state_->bad_access->address();
    core->mirror.set_owner_word(1, static_cast<std::uint32_t>(state_->tables.size()));
    core->mirror.set_owner_word(2, static_cast<std::uint32_t>(record));
    core->mirror.set_owner_word(3, static_cast<std::uint32_t>(record >> 32));
  }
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

void Database::check() { state_->throw_bad_access("a shader"); }

void* Database::typed_front(AnyTable& table) noexcept { return detail::core_of(table).typed_front; }

}  // namespace throng
