#include "support/heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <new>
#include <string_view>

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <link.h>
#include <malloc.h>
#include <unistd.h>
#include <unwind.h>

namespace throng::test {
namespace {

struct HeapWatch {
  HeapWatch(std::uint64_t failing);
  HeapWatch(const HeapWatch&) = delete;
  HeapWatch& operator=(const HeapWatch&) = delete;
  ~HeapWatch();

  std::uint64_t fail_at;
  std::uint64_t count = 0;
};

thread_local HeapWatch* heap_watch = nullptr;

HeapWatch::HeapWatch(std::uint64_t failing) : fail_at(failing) { heap_watch = this; }
HeapWatch::~HeapWatch() { heap_watch = nullptr; }

/// Whether the code belongs to the Vulkan loader, a layer or a driver.
bool is_vulkan_code(std::uintptr_t code) {
  dl_find_object object{};
  if (_dl_find_object(reinterpret_cast<void*>(code), &object) != 0) return false;
  const std::string_view path = object.dlfo_link_map->l_name;
  const std::string_view names[] = {"vulkan", "VkLayer", "LLVM", "nvidia"};
  return std::ranges::any_of(names,
                             [path](std::string_view name) { return path.find(name) != std::string_view::npos; });
}

/// The whole stack is looked at, because those libraries also allocate through this program's copies of templates.
bool called_by_vulkan() {
  bool found = false;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* result) {
        *static_cast<bool*>(result) = is_vulkan_code(_Unwind_GetIP(frame));
        return *static_cast<bool*>(result) ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &found);
  return found;
}

void* watched_new(std::size_t size, std::size_t alignment) {
  if (heap_watch != nullptr && !called_by_vulkan() && heap_watch->count++ == heap_watch->fail_at)
    throw std::bad_alloc();
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), size) != 0) throw std::bad_alloc();
  return memory;
}

}  // namespace

std::uint64_t count_allocations(FunctionRef<void()> call) {
  HeapWatch watch(UINT64_MAX);
  call();
  return watch.count;
}

bool fail_allocation(std::uint64_t nth, FunctionRef<void()> call, std::uint64_t* made) {
  HeapWatch watch(nth);
  call();
  if (made != nullptr) *made = watch.count;
  return watch.count > nth;
}

std::uint64_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::uint64_t resident_bytes() {
  malloc_trim(0);
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::uint64_t of_files = 0;
  EXPECT_TRUE(std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files);
  return (resident - of_files) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

void scribble_on_heap() { EXPECT_EQ(mallopt(M_PERTURB, 0xA5), 1); }

}  // namespace throng::test

void* operator new(std::size_t size) { return throng::test::watched_new(size, 0); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return throng::test::watched_new(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
