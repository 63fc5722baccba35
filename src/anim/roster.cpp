#include "anim/roster.hpp"

#include <utility>

namespace throng::detail {

Roster::Roster(Context& context, std::string name, std::uint32_t first_generation)
    : words_(context, {.name = std::move(name), .row_bytes = sizeof(std::uint32_t), .page_rows = page_rows}),
      first_generation_(first_generation) {}

std::uint32_t Roster::prepare() {
  const std::uint32_t index = none_free_below_ = next_free(none_free_below_);
  words_.prepare(index);
  if (const std::uint32_t page = index / page_rows; page >= generations_.size()) {
    taken_.grow((page + 1) * page_rows);
    generations_.resize(page + 1, first_generation_);
  }
  return index;
}

Row Roster::take(std::uint32_t index, std::uint32_t owners) noexcept {
  const std::uint32_t generation = ++generations_[index / page_rows];
  words_.enter(index);
  write(index, generation | owners << owners_shift);
  taken_.set(index);
  ++size_;
  if (generation == last_generation) {
    for (std::uint32_t slot = 0; slot < page_rows; ++slot) taken_.set(index / page_rows * page_rows + slot);
  }
  return {index, generation};
}

}  // namespace throng::detail
