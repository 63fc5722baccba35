#include "core/platform.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace throng::detail::platform {

void* load_vulkan_entry() {
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
}

bool was_loaded_with_program(const void* address) noexcept {
  Dl_info unused{};
  void* found = nullptr;
  if (dladdr1(address, &unused, &found, RTLD_DL_LINKMAP) == 0) return true;  // The program is linked statically.
  const auto* binary = static_cast<const link_map*>(found);
  if (binary->l_prev == nullptr) return true;
  // What `dlopen` loads is listed after the dynamic loader itself.
  while (binary != nullptr && binary->l_addr != getauxval(AT_BASE)) binary = binary->l_next;
  return binary != nullptr;
}

std::uint64_t process_id() noexcept { return static_cast<std::uint64_t>(getpid()); }

std::filesystem::path cache_folder() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/') return folder;
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    return std::filesystem::path(home) / ".cache";
  }
  return {};
}

bool flush_to_disk(std::FILE* file) noexcept { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

void prefer_huge_pages(void* memory, std::size_t size) noexcept { madvise(memory, size, MADV_HUGEPAGE); }

void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
  std::size_t done = 0;
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  constexpr std::size_t read_ahead = 2048;
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from, done);
  for (; bytes - done >= line; done += line) {
    __builtin_prefetch(from + std::min(done + read_ahead, bytes - 1), 0, 2);
    for (std::size_t part = 0; part < line; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + done + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done + part)));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace throng::detail::platform
