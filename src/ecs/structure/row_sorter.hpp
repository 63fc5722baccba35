#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/bits.hpp"
#include "ecs/storage/storage.hpp"

namespace throng::detail::ecs {

/// Puts rows in the order in which a sync point takes them: by archetype as in `Storage::archetypes`, and in each by
/// rising row. It sets a bit for each row, so only the chunks that have any are compared.
class RowSorter {
 public:
  /// Some rows of one archetype, rising.
  struct Group {
    Archetype* archetype = nullptr;
    std::span<const std::uint32_t> rows;
  };

  explicit RowSorter(const Storage& storage) noexcept : storage_(storage) {}

  /// Forgets what was added, and makes room for each sort to take up to `count` rows of the chunks that exist now.
  void start(std::size_t count);
  void add(std::uint32_t place) noexcept {
    std::uint32_t& block = block_by_chunk_[chunk_of(place)];
    if (block == none) [[unlikely]] {
      block = open_block(chunk_of(place));
    }
    blocks_[block].words[row_of(place) / 64] |= bit_of(row_of(place));
    blocks_[block].used |= bit_of(row_of(place) / 64);
  }
  /// Sorts the rows that were added since the last sort into `groups`.
  void sort() noexcept;
  [[nodiscard]] std::span<const Group> groups() const noexcept { return groups_; }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// A bit for each row of a chunk. It is all zero while no chunk has it.
  struct Block {
    std::uint64_t used = 0;  ///< A bit for each word that is not zero.
    std::array<std::uint64_t, max_chunk_rows / 64> words{};
  };
  /// A chunk that has a block.
  struct Touched {
    Archetype* archetype = nullptr;
    std::uint32_t first_row = 0;
    std::uint32_t number = 0;
  };

  std::uint32_t open_block(std::uint32_t chunk) noexcept;

  const Storage& storage_;
  std::vector<std::uint32_t> block_by_chunk_;
  std::vector<Block> blocks_;
  std::vector<Touched> touched_;
  std::vector<std::uint32_t> rows_;
  std::vector<Group> groups_;
};

}  // namespace throng::detail::ecs
