#include "core/platform.hpp"

#include <cstdlib>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace throng::detail::platform {

void* load_vulkan_entry() {
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
}

std::filesystem::path cache_folder() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/') return folder;
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    return std::filesystem::path(home) / ".cache";
  }
  return {};
}

bool flush_to_disk(std::FILE* file) noexcept { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

void prefer_huge_pages(void* memory, std::size_t size) noexcept { madvise(memory, size, MADV_HUGEPAGE); }

}  // namespace throng::detail::platform
