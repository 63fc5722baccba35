#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <system_error>

// Every call that depends on the operating system or the compiler.
namespace throng::detail::platform {

/// `vkGetInstanceProcAddr` of the system's Vulkan loader, which then stays loaded; null where there is none.
[[nodiscard]] void* load_vulkan_entry();

/// Whether the binary that holds `address` is the program, or a library that came with it and so is never unloaded.
/// A library that only another one needs may count as neither.
[[nodiscard]] bool was_loaded_with_program(const void* address) noexcept;

[[nodiscard]] std::uint64_t process_id() noexcept;

/// The user's folder for data that can be made again; empty where there is none.
[[nodiscard]] std::filesystem::path cache_folder();

/// Writes `draft`, which must not exist, and once that is on the disk renames it to `target`, whose permissions it
/// takes, and its owner where that is allowed. The draft is locked meanwhile, and removed if this fails. The error is
/// `file_exists` if another draft's name might do better.
[[nodiscard]] std::error_code replace_file(const std::filesystem::path& target, const std::filesystem::path& draft,
                                           std::span<const std::byte> bytes) noexcept;
/// Removes a draft unless a live process is writing it.
void remove_if_abandoned(const std::filesystem::path& draft) noexcept;

void prefer_huge_pages(void* memory, std::size_t size) noexcept;

/// `memcpy` for what the CPU will not read again. The target is neither fetched first nor kept in the cache.
void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) noexcept;

/// GCC takes a function that only prefetches to have no effect, and removes its calls. The empty statement is one.
inline void prefetch(const void* memory) noexcept {
  __builtin_prefetch(memory);
  asm volatile("");
}

/// Starts taking ownership of the line `offset` bytes from `memory`, which need not exist.
inline void prefetch_to_write(const void* memory, std::ptrdiff_t offset) noexcept {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(memory) + static_cast<std::uintptr_t>(offset);
#ifdef __x86_64__
  // Compilers emit this only for processors that they are told have it, though older ones merely ignore it.
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(reinterpret_cast<const void*>(address), 1);
  asm volatile("");
#endif
}

}  // namespace throng::detail::platform
