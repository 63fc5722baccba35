#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <utility>

#include "core/memory/node_pool.hpp"

namespace throng::detail {

/// A best-fit allocator of address ranges inside blocks of memory that the caller owns. It never touches that memory,
/// so it serves device memory too. Freed neighbours in one block are merged. It aligns nothing: the caller keeps every
/// address and size a multiple of the alignment that it needs.
class RangeAllocator {
 public:
  void add_block(std::uint64_t address, std::uint64_t size);
  /// Only for a block that is wholly free.
  void remove_block(std::uint64_t address) noexcept;

  /// The start of the range, or nothing if no block has room.
  [[nodiscard]] std::optional<std::uint64_t> allocate(std::uint64_t size);
  /// Takes an address that `allocate` gave, and says whether its whole block is now free.
  bool free(std::uint64_t address) noexcept;

 private:
  using FreeRanges = std::pmr::set<std::pair<std::uint64_t, std::uint64_t>>;  // Size, then address.

  struct Range {
    std::uint64_t size = 0;
    std::uint64_t block = 0;
    FreeRanges::node_type set_node;  // Its node of `free_`, kept while it is in use, so that `free` need not allocate.
  };
  using Ranges = std::pmr::map<std::uint64_t, Range>;

  void add_free_range(std::uint64_t address, std::uint64_t size, std::uint64_t block);
  [[nodiscard]] bool joins(Ranges::iterator neighbour, std::uint64_t block) const noexcept;

  NodePool nodes_;
  Ranges ranges_{&nodes_};
  FreeRanges free_{&nodes_};
};

}  // namespace throng::detail
