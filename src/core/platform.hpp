#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>

// Every call that depends on the operating system or the compiler.
namespace throng::detail::platform {

/// `vkGetInstanceProcAddr` of the system's Vulkan loader, which then stays loaded; null where there is none.
[[nodiscard]] void* load_vulkan_entry();

/// The user's folder for data that can be made again; empty where there is none.
[[nodiscard]] std::filesystem::path cache_folder();

/// Whether all that was written to the file has reached the disk. If not, `errno` says why.
[[nodiscard]] bool flush_to_disk(std::FILE* file) noexcept;

void prefer_huge_pages(void* memory, std::size_t size) noexcept;

/// GCC takes a function that only prefetches to have no effect, and removes its calls. The empty statement is one.
inline void prefetch(const void* memory) noexcept {
  __builtin_prefetch(memory);
  asm volatile("");
}

}  // namespace throng::detail::platform
