#include <gmock/gmock.h>

#include "throng/gpu/buffer.hpp"
#include "throng/mirror/transfer.hpp"

#include "gpu/device/memory_types.hpp"
#include "support/fault_driver.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

using ::testing::ElementsAre;

constexpr VkMemoryPropertyFlags device_local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

/// A small device-local heap, the host's memory, and a small heap that is both.
constexpr VkPhysicalDeviceMemoryProperties three_heaps{
    .memoryTypeCount = 5,
    .memoryTypes = {{device_local | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD, 0},
                    {device_local, 0},
                    {mappable, 1},
                    {device_local | mappable, 2},
                    {mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}},
    .memoryHeapCount = 3,
    .memoryHeaps = {{512, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {8000, 0}, {256, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

std::vector<std::uint32_t> types_for(DeviceKind device, MemoryKind kind, std::uint32_t allowed = ~0u) {
  detail::MemoryTypes types(three_heaps, device, kind, allowed);
  return {types.list().begin(), types.list().end()};
}

}  // namespace

TEST(MemoryTypes, AnIntegratedGpuGoesOnIntoTheHostsHeapAndACardDoesNot) {
  EXPECT_THAT(types_for(DeviceKind::integrated, MemoryKind::device), ElementsAre(1, 3, 2));
  EXPECT_THAT(types_for(DeviceKind::discrete, MemoryKind::device), ElementsAre(1, 3));
  EXPECT_THAT(types_for(DeviceKind::discrete, MemoryKind::host), ElementsAre(4, 3));
  EXPECT_THAT(types_for(DeviceKind::integrated, MemoryKind::device, 0b10100), ElementsAre(2));
  EXPECT_EQ(detail::device_memory_bytes(three_heaps, DeviceKind::integrated), 8768);
  EXPECT_EQ(detail::device_memory_bytes(three_heaps, DeviceKind::discrete), 512);
}

TEST(MemoryTypes, BuffersGoToTheNextHeapOnceTheFirstIsFull) {
  FaultDriver driver;
  driver.first_heap_bytes = 8 << 20;
  Context gpu(driver.options());
  std::vector<Buffer> buffers;
  for (const std::uint64_t megabytes : {3, 3, 3, 20}) buffers.emplace_back(gpu, BufferOptions{.size = megabytes << 20});
  EXPECT_EQ(driver.first_heap_used, 8 << 20);
  std::uint32_t word = 0;
  buffers.back().fill(7);
  read_now(buffers.back(), writable_bytes_of(word));
  EXPECT_EQ(word, 7);
}

TEST(PortabilityDriver, IsListedAndHasItsSubsetTurnedOn) {
  FaultDriver driver;
  driver.portability = true;
  const Context gpu(driver.options());
  EXPECT_TRUE(driver.portability_subset_enabled);
}

}  // namespace throng::test
