#pragma once

#include <array>
#include <cstring>
#include <map>
#include <set>

#include "throng/db/row_run.hpp"

namespace throng::test {

/// Long enough to cross an upload window, and odd, so that rows start anywhere in a word of dirty bits.
struct Cell {
  std::array<std::uint32_t, 17> low;
  RowRun parts;
  std::array<std::uint32_t, 17> high;
};
THRONG_FIELDS(Cell, low, parts, high);

constexpr std::uint32_t cell_words = sizeof(Cell) / 4;
constexpr std::uint32_t model_page_rows = 64;
using CellWords = std::array<std::uint32_t, cell_words>;

/// What a table should hold, as a plain map.
class TableModel {
 public:
  struct Entry {
    Row row;
    CellWords words{};
    bool in_run = false;
    std::uint32_t run_length = 0;  ///< Only at a run's first row.
  };

  [[nodiscard]] bool alive(Row row) const { return entries.contains(row.index) && entries.at(row.index).row == row; }

  [[nodiscard]] std::uint32_t first_fit(std::uint32_t count) const {
    std::uint32_t first = 0;
    for (const auto& [index, entry] : entries) {
      if (index - first >= count) break;
      first = index + 1;
    }
    return first;
  }

  void write(std::uint32_t index, std::uint32_t first, std::span<const std::uint32_t> words) {
    Entry& entry = entries.at(index);
    const Row owned = owned_by(entry);
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      entry.words[first + i] = words[i];
      dirty_.emplace(index, first + i);
    }
    if (parts != nullptr && owned != owned_by(entry)) parts->remove_run(owned);
  }

  void remove(std::uint32_t index) {
    write(index, 0, CellWords{});
    entries.erase(index);
  }

  void remove_run(Row first) {
    if (!alive(first)) return;
    for (std::uint32_t i = entries.at(first.index).run_length; i-- > 0;) remove(first.index + i);
  }

  void clear() {
    while (!entries.empty()) remove(entries.begin()->first);
    dirty_.clear();
  }

  [[nodiscard]] std::set<std::uint32_t> pages() const {
    std::set<std::uint32_t> used;
    for (const auto& [index, entry] : entries) used.insert(index / model_page_rows);
    return used;
  }

  /// Adds what a flush must upload: each written word once, unless its page is empty.
  void flush(std::uint64_t& bytes, std::uint64_t& rows) {
    const std::set<std::uint32_t> used = pages();
    std::set<std::uint32_t> touched;
    for (const auto& [index, word] : std::exchange(dirty_, {})) {
      if (!used.contains(index / model_page_rows)) continue;
      bytes += 4;
      touched.insert(index);
    }
    rows += touched.size();
  }

  std::map<std::uint32_t, Entry> entries;
  TableModel* parts = nullptr;  ///< The table whose runs this one's rows own.

 private:
  static Row owned_by(const Entry& entry) { return {entry.words[17], entry.words[18]}; }

  std::set<std::pair<std::uint32_t, std::uint32_t>> dirty_;
};

}  // namespace throng::test
