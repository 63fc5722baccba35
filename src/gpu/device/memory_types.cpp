#include "gpu/device/memory_types.hpp"

#include <algorithm>

namespace throng::detail {

MemoryTypes::MemoryTypes(const VkPhysicalDeviceMemoryProperties& memory, DeviceKind device, MemoryKind kind,
                         std::uint32_t allowed) noexcept {
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  constexpr VkMemoryPropertyFlags cached = visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  std::uint32_t heaps_taken = 0;
  // Drivers list equal types fastest first. Any flag but these four needs a feature that may be off.
  const auto add = [&](VkMemoryPropertyFlags wanted) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const auto [flags, heap] = memory.memoryTypes[type];
      const bool suits = (flags & wanted) == wanted && (flags & ~(cached | coherent | local)) == 0;
      if (!suits || (allowed >> type & 1) == 0 || (heaps_taken >> heap & 1) != 0) continue;
      heaps_taken |= 1u << heap;
      types_[count_++] = type;
    }
  };
  if (kind == MemoryKind::host) {
    // Cached where it can be, since readback reads it.
    for (const VkMemoryPropertyFlags wanted : {cached | coherent, cached, visible}) add(wanted);
    return;
  }
  add(local);
  if (device == DeviceKind::integrated) add(0);
}

std::uint64_t device_memory_bytes(const VkPhysicalDeviceMemoryProperties& memory, DeviceKind device) noexcept {
  std::uint64_t all = 0;
  std::uint64_t largest_local = 0;  // A card's smaller heap is a window on its larger one.
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    all += heap.size;
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest_local = std::max(largest_local, heap.size);
  }
  return device == DeviceKind::integrated ? all : largest_local;
}

}  // namespace throng::detail
