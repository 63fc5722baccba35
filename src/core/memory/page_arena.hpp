#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>

#include "core/memory/range_allocator.hpp"

namespace throng::detail {

/// Allocates the CPU memory of tables' pages and worlds' chunks. It cuts them from large slabs that the system may back
/// with huge pages, so access to scattered rows misses the TLB far less. Freed memory is kept for reuse until `trim`,
/// so a steady frame never reaches the heap. Used by one thread at a time.
class PageArena final : public std::pmr::memory_resource {
 public:
  PageArena() = default;
  PageArena(const PageArena&) = delete;
  PageArena& operator=(const PageArena&) = delete;
  ~PageArena() override;

  /// Frees the slabs that were empty at the previous call too, and have been ever since.
  void trim() noexcept;

 private:
  struct Pool {
    RangeAllocator ranges;
    std::size_t bytes = 0;
  };
  /// One allocation from the heap. It is `idle` if it has been empty since the last `trim`.
  struct Slab {
    Pool* pool = nullptr;
    std::size_t size = 0;
    bool empty = true;
    bool idle = false;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  void add_slab(Pool& pool, std::size_t at_least);
  Slab& slab_of(std::uint64_t address) noexcept;

  // Small allocations have slabs of their own. Strewn between pages, each would take a TLB entry to itself.
  std::array<Pool, 2> pools_;
  std::map<std::uint64_t, Slab> slabs_;
};

}  // namespace throng::detail
