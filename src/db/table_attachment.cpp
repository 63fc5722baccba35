#include "db/table_attachment.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "db/table_core.hpp"

namespace throng::detail {
namespace {

struct SavedRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Reads a table's state, which is all words, and checks that it is one that a table can be in.
class TableStateParser {
 public:
  TableStateParser(std::span<const std::byte> bytes, const std::string& label) : rest_(bytes), label_(label) {
    slots.tag = word();
    slots.page_rows = word();
    require(slots.tag >> 31 == 1 && slots.tag % 2 == 0, "its tag");
    require(std::has_single_bit(slots.page_rows) && slots.page_rows >= 64 && slots.page_rows <= 1u << 20, "its pages");
    for (std::uint32_t left = word(); left > 0; --left) read_page();
    for (std::uint32_t left = word(); left > 0; --left) read_run();
    require(rest_.empty(), "its end");
  }

  RowSlots::Image slots;
  std::vector<std::uint32_t> live;  ///< Rising.
  std::vector<SavedRun> runs;

 private:
  void require(bool holds, std::string_view part) const {
    if (!holds) fail(ErrorCode::bad_file, "{} is broken in {}", printable(label_), part);
  }

  std::uint32_t word() {
    std::uint32_t value = 0;
    require(rest_.size() >= sizeof(value), "its end");
    std::memcpy(&value, rest_.data(), sizeof(value));
    rest_ = rest_.subspan(sizeof(value));
    return value;
  }

  void read_page() {
    RowSlots::Image::SavedPage page{.index = word(), .highest = word()};
    require(page.index < (1u << 31) / slots.page_rows && (slots.pages.empty() || page.index > slots.pages.back().index),
            "its pages");
    const std::uint32_t count = word();
    require(page.highest % 2 == 0 && page.highest <= RowSlots::last_count && (count == 0 || count == slots.page_rows),
            "its generations");
    while (page.counts.size() < count) {
      const std::uint32_t uses = word();
      require(uses <= page.highest, "its generations");
      if (uses % 2 == 1) live.push_back(page.index * slots.page_rows + static_cast<std::uint32_t>(page.counts.size()));
      page.counts.push_back(uses);
    }
    slots.pages.push_back(std::move(page));
  }

  void read_run() {
    const SavedRun run{word(), word()};
    const auto first = std::ranges::lower_bound(live, run.first);
    require(run.count > 0 && std::cmp_less_equal(run.count, live.end() - first) && *first == run.first &&
                first[run.count - 1] == run.first + run.count - 1 &&
                (runs.empty() || run.first >= runs.back().first + runs.back().count),
            "its runs");
    runs.push_back(run);
  }

  std::span<const std::byte> rest_;
  const std::string& label_;
};

/// Loads a table in two steps: it makes room, which can fail, and then replaces the rows, which cannot.
class TableRestoration final : public Attachment::Restoration {
 public:
  TableRestoration(TableCore& table, TableStateParser saved, std::span<const std::byte> values)
      : table_(table), saved_(std::move(saved)), values_(values) {}
  TableRestoration(const TableRestoration&) = delete;
  TableRestoration& operator=(const TableRestoration&) = delete;
  ~TableRestoration() override { table_.slots.vacate_empty_pages(); }

  void make_room() {
    table_.slots.prepare_restore(saved_.slots);
    if (!saved_.runs.empty()) runs_.reserve(saved_.runs.back().first + saved_.runs.back().count);
    for (const SavedRun& run : saved_.runs) runs_.add(run.first, run.count);
  }

  void commit() noexcept override {
    table_.forget_pending();
    table_.slots.restore(saved_.slots);
    table_.runs = std::move(runs_);
    const std::byte* value = values_.data();
    for (const std::uint32_t index : saved_.live) {
      std::memcpy(table_.bytes(*table_.slots.page_of(index), index), value, table_.row_bytes());
      value += table_.row_bytes();
    }
  }

 private:
  TableCore& table_;
  TableStateParser saved_;
  std::span<const std::byte> values_;
  RunMarks runs_;
};

}  // namespace

TableAttachment::TableAttachment(TableCore& table)
    : Attachment(table.label(), table.schema, &table.mirror), table_(table) {}

Attachment::Content TableAttachment::save(bool /*for_hash*/) {
  Content content;
  content.values.reserve(std::size_t{table_.slots.size()} * table_.row_bytes());
  std::vector<SavedRun> runs;
  table_.each_word([&](std::uint32_t first, std::uint64_t live) {
    for_each_bit(live, [&](std::uint32_t bit) {
      const std::byte* row = table_.bytes(*table_.slots.page_of(first), first + bit);
      content.values.insert(content.values.end(), row, row + table_.row_bytes());
      if (const std::uint32_t count = table_.runs.length_at(first + bit); count != 0)
        runs.push_back({first + bit, count});
    });
  });

  const RowSlots::Image slots = table_.slots.image();
  std::vector<std::uint32_t> words{slots.tag, slots.page_rows, static_cast<std::uint32_t>(slots.pages.size())};
  for (const auto& [index, highest, counts] : slots.pages) {
    words.insert(words.end(), {index, highest, static_cast<std::uint32_t>(counts.size())});
    words.insert(words.end(), counts.begin(), counts.end());
  }
  words.push_back(static_cast<std::uint32_t>(runs.size()));
  for (const SavedRun& run : runs) words.insert(words.end(), {run.first, run.count});
  const std::span<const std::byte> state = std::as_bytes(std::span(words));
  content.state.assign(state.begin(), state.end());
  return content;
}

std::unique_ptr<Attachment::Restoration> TableAttachment::prepare(const Content& content) {
  TableStateParser saved(content.state, label);
  if (saved.live.size() * table_.row_bytes() != content.values.size()) {
    fail(ErrorCode::bad_file, "{} has {} bytes for {} rows", printable(label), content.values.size(),
         saved.live.size());
  }
  auto restoration = std::make_unique<TableRestoration>(table_, std::move(saved), content.values);
  restoration->make_room();
  return restoration;
}

void TableAttachment::each_dependency(FunctionRef<void(Attachment&)> visit) {
  table_.each_owned_table([&](TableCore& target) { visit(target.attachment); });
}

bool TableAttachment::empty() const noexcept { return table_.slots.size() == 0; }

}  // namespace throng::detail
