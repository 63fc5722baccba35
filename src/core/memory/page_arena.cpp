#include "core/memory/page_arena.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <new>

#include "core/bits.hpp"
#include "core/platform.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t arena_granule = 64;
constexpr std::size_t largest_small = 1024;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t smallest_slab = std::size_t{16} << 10;
constexpr std::size_t largest_slab = std::size_t{32} << 20;

std::align_val_t slab_alignment(std::size_t size) {
  return std::align_val_t{size >= huge_page ? huge_page : arena_granule};
}

void delete_slab(std::uint64_t address, std::size_t size) noexcept {
  ::operator delete(reinterpret_cast<void*>(address), slab_alignment(size));
}

std::size_t granules(std::size_t bytes) { return round_up(std::max<std::size_t>(bytes, 1), arena_granule); }

}  // namespace

PageArena::~PageArena() {
  for (const auto& [address, slab] : slabs_) delete_slab(address, slab.size);
}

void PageArena::trim() noexcept {
  std::erase_if(slabs_, [](const auto& entry) {
    const auto& [address, slab] = entry;
    if (!slab.idle) return false;
    slab.pool->ranges.remove_block(address);
    delete_slab(address, slab.size);
    slab.pool->bytes -= slab.size;
    return true;
  });
  for (auto& [address, slab] : slabs_) slab.idle = slab.empty;
}

void* PageArena::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (alignment > arena_granule) return ::operator new(bytes, std::align_val_t{alignment});
  Pool& pool = pools_[bytes <= largest_small ? 0 : 1];
  std::optional<std::uint64_t> address = pool.ranges.allocate(granules(bytes));
  if (!address) {
    add_slab(pool, granules(bytes));
    address = pool.ranges.allocate(granules(bytes));
  }
  Slab& slab = slab_of(*address);
  slab.empty = slab.idle = false;
  return reinterpret_cast<void*>(*address);
}

void PageArena::do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) {
  const auto address = reinterpret_cast<std::uint64_t>(memory);
  if (alignment > arena_granule) {
    ::operator delete(memory, std::align_val_t{alignment});
  } else {
    Slab& slab = slab_of(address);
    slab.empty = slab.pool->ranges.free(address);
  }
}

void PageArena::add_slab(Pool& pool, std::size_t at_least) {
  std::size_t size = std::max(at_least, std::clamp(pool.bytes, smallest_slab, largest_slab));
  if (size >= huge_page) size = round_up(size, huge_page);
  void* memory = ::operator new(size, slab_alignment(size));
  const auto address = reinterpret_cast<std::uint64_t>(memory);
  try {
    slabs_.emplace(address, Slab{.pool = &pool, .size = size});
    pool.ranges.add_block(address, size);
  } catch (const std::bad_alloc&) {
    slabs_.erase(address);
    delete_slab(address, size);
    throw;
  }
  if (size >= huge_page) platform::prefer_huge_pages(memory, size);
  pool.bytes += size;
}

PageArena::Slab& PageArena::slab_of(std::uint64_t address) noexcept {
  return std::prev(slabs_.upper_bound(address))->second;
}

}  // namespace throng::detail
