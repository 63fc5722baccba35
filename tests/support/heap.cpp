#include "support/heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

#include <dlfcn.h>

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

bool in_this_program(const void* code) {
  Dl_info ours{};
  Dl_info theirs{};
  dladdr(reinterpret_cast<const void*>(&in_this_program), &ours);
  return dladdr(code, &theirs) != 0 && theirs.dli_fbase == ours.dli_fbase;
}

void* watched_new(std::size_t size, std::size_t alignment, const void* caller) {
  if (heap_watch != nullptr && in_this_program(caller) && heap_watch->count++ == heap_watch->fail_at)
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

bool fail_allocation(std::uint64_t nth, FunctionRef<void()> call) {
  HeapWatch watch(nth);
  call();
  return watch.count > nth;
}

}  // namespace throng::test

void* operator new(std::size_t size) { return throng::test::watched_new(size, 0, __builtin_return_address(0)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return throng::test::watched_new(size, static_cast<std::size_t>(alignment), __builtin_return_address(0));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
