#pragma once

#include <cstdint>
#include <optional>

#include "throng/core/function_ref.hpp"

// Linking throng_test_heap replaces operator new. Calls from the Vulkan driver and its layers are not seen: those
// allocate as they like.
namespace throng::test {

/// How many allocations `call` makes, on this thread.
std::uint64_t count_allocations(FunctionRef<void()> call);

/// Runs `call` with its `nth` allocation, counted from zero, throwing `std::bad_alloc`. Returns whether it got that
/// far. An exception that leaves `call` is passed on. `made` receives the number of allocations.
bool fail_allocation(std::uint64_t nth, FunctionRef<void()> call, std::uint64_t* made = nullptr);

/// What the whole process holds from `malloc`, the driver included.
std::uint64_t heap_bytes();
/// The same in resident pages. It leaves out the pages of files, which the system drops and reloads as it likes, and
/// the free ones that `malloc` happens to keep.
std::uint64_t resident_bytes();

/// From now on `malloc` writes over what it hands out and takes back, so memory is resident from its allocation on.
void scribble_on_heap();

}  // namespace throng::test
