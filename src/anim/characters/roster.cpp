#include "anim/characters/roster.hpp"

#include <utility>

#include "anim/data/limits.hpp"

namespace throng::detail {

Roster::Roster(Context& context, std::string name, std::uint32_t first_generation)
    : words_(context, {.name = std::move(name), .row_bytes = sizeof(std::uint32_t), .page_rows = page_rows}),
      first_generation_(first_generation) {}

// It looks further ahead the longer spawns go on with no destroy between them.
void Roster::find_free(const RowPages& rows, std::uint32_t bytes) noexcept {
  for (int step = 0; step < 2 && found_ - next_ < free_.size(); ++step) {
    const std::uint32_t from = found_ == next_ ? none_free_below_ : free_[(found_ - 1) % free_.size()] + 1;
    const std::uint32_t index = taken_.next_clear(from);
    free_[found_++ % free_.size()] = index;
    prefetch(index);
    rows.prefetch(index, bytes);
  }
}

void Roster::add_generations() {
  if (generations_.size() == max_characters / page_rows) {
    fail(ErrorCode::limit_exceeded, "{} is full at {} characters; add the rig again, and spawn the rest with that one",
         words_.mirror.name(), max_characters);
  }
  taken_.grow(static_cast<std::uint32_t>(generations_.size() + 1) * page_rows);
  generations_.push_back(first_generation_);
}

Row Roster::take(std::uint32_t index, std::uint32_t owners) noexcept {
  const std::uint32_t generation = ++generations_[index / page_rows];
  words_.enter(index);
  write(index, generation | owners << owners_shift);
  taken_.set(index);
  none_free_below_ = index + 1;
  ++next_;
  ++size_;
  if (generation == last_generation) retire_page(index / page_rows);
  return {index, generation};
}

void Roster::retire_page(std::uint32_t page) noexcept {
  next_ = found_ = 0;
  for (std::uint32_t slot = 0; slot < page_rows; ++slot) taken_.set(page * page_rows + slot);
}

void Roster::aim_at(Row row) {
  while (row.index / page_rows >= generations_.size()) add_generations();
  generations_[row.index / page_rows] = row.generation - 1;
  free_[0] = row.index;
  next_ = 0;
  found_ = 1;
}

void Roster::set_generations(std::span<const std::uint32_t> generations) {
  while (generations_.size() < generations.size()) add_generations();
  next_ = found_ = none_free_below_ = 0;
  for (std::uint32_t page = 0; page < generations.size(); ++page) {
    generations_[page] = generations[page];
    if (generations[page] == last_generation) retire_page(page);
  }
}

}  // namespace throng::detail
