#include "anim/characters/character_ids.hpp"

#include <utility>

#include "anim/data/limits.hpp"

namespace throng::detail {

CharacterIds::CharacterIds(Context& context, std::string name, std::uint32_t first_generation)
    : words_(context, {.name = std::move(name), .row_bytes = sizeof(std::uint32_t), .page_rows = page_rows}),
      first_generation_(first_generation) {}

// It looks further ahead the longer spawns go on with no destroy between them.
void CharacterIds::find_free(const RowPages& rows, std::uint32_t bytes) noexcept {
  static constexpr PageState unused{};
  const auto bits_of = [this](std::uint32_t page) {
    return (page < ids_.page_end() ? *ids_.find(page) : unused).taken.data();
  };
  for (int step = 0; step < 2 && found_ - next_ < free_.size(); ++step) {
    const std::uint32_t index =
        found_ == next_ ? ids_.lowest_free(bits_of) : ids_.next_free(free_[(found_ - 1) % free_.size()] + 1, bits_of);
    free_[found_++ % free_.size()] = index;
    prefetch(index);
    rows.prefetch(index, bytes);
  }
}

void CharacterIds::add_page() {
  if (ids_.page_end() == max_characters / page_rows) {
    fail(ErrorCode::limit_exceeded, "{} is full at {} characters; add the rig again, and spawn the rest with that one",
         words_.mirror.name(), max_characters);
  }
  ids_.touch(ids_.page_end()).highest = first_generation_;
}

Row CharacterIds::take(std::uint32_t index, std::uint32_t owners) noexcept {
  PageState& page = ids_[index / page_rows];
  const std::uint32_t generation = ++page.highest;
  words_.enter(index);
  write(index, generation | owners << owners_shift);
  ids_.take(index, page, {page.count, page.taken.data()});
  ++next_;
  if (ids_.is_worn_out(page)) next_ = found_ = 0;
  return {index, generation};
}

std::vector<std::uint32_t> CharacterIds::generations() const {
  std::vector<std::uint32_t> highest(ids_.page_end());
  for (std::uint32_t page = 0; page < highest.size(); ++page) highest[page] = ids_.find(page)->highest;
  return highest;
}

void CharacterIds::aim_at(Row row) {
  while (row.index / page_rows >= ids_.page_end()) add_page();
  ids_[row.index / page_rows].highest = row.generation - 1;
  free_[0] = row.index;
  next_ = 0;
  found_ = 1;
}

void CharacterIds::set_generations(std::span<const std::uint32_t> generations) {
  while (ids_.page_end() < generations.size()) add_page();
  next_ = found_ = 0;
  for (std::uint32_t page = 0; page < generations.size(); ++page) {
    ids_[page].highest = generations[page];
    ids_.close_if_worn_out(page);
  }
}

}  // namespace throng::detail
