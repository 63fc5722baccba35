#include <throng/gpu/vulkan.hpp>
#include <throng/mirror/transfer.hpp>

#include "compat.hpp"

namespace compat::vulkan {
using namespace throng;

std::uint32_t first_word(const Buffer& buffer) {
  std::uint32_t word = 0;
  read_now(buffer, writable_bytes_of(word));
  return word;
}

TEST(Vulkan, TheApplicationRecordsIntoTheFrame) {
  ContextOptions own_entry = options();
  own_entry.vulkan_entry = reinterpret_cast<void*>(vkGetInstanceProcAddr);
  Context gpu(own_entry);
  Buffer buffer(gpu, {.size = 4});
  const Use use = buffer.use(Access::write);
  const VulkanLocation where = vulkan_location(gpu, buffer.address());
  vkCmdFillBuffer(vulkan_commands(gpu, {&use, 1}, "mine"), where.buffer, where.offset, 4, 42);
  EXPECT_EQ(first_word(buffer), 42u);
}

TEST(Vulkan, AnAdoptedDeviceHandsWorkOver) {
  Context lender(options());  // Of an instance alone.
  const VulkanHandles lent = vulkan_handles(lender);
  VulkanDevice mine{.handles = {.get_instance_proc_addr = lent.get_instance_proc_addr,
                                .instance = lent.instance,
                                .physical_device = lent.physical_device,
                                .queue_family = lent.queue_family}};
  VulkanFeatures& features = mine.features;
  ASSERT_EQ(add_vulkan_features(mine.handles, features).missing, "");
  features.vulkan11.pNext = &features.vulkan12;

  const float priority = 1;
  VkDeviceQueueCreateInfo queue{};
  queue.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO;
  queue.queueFamilyIndex = lent.queue_family;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  VkDeviceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
  info.pNext = &features.vulkan11;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  info.pEnabledFeatures = &features.vulkan10;
  ASSERT_EQ(vkCreateDevice(lent.physical_device, &info, nullptr, &mine.handles.device), VK_SUCCESS);
  vkGetDeviceQueue(mine.handles.device, lent.queue_family, 0, &mine.queue);
  int submissions = 0;
  mine.with_queue = [&](FunctionRef<void()> call) {
    ++submissions;
    call();
  };
  {
    Context gpu({.adopt = &mine, .cache = options().cache});
    Buffer buffer(gpu, {.size = 4});
    buffer.fill(7);
    const Use use = buffer.use(Access::read);
    const VulkanPoint ready = vulkan_hand_over(gpu, {&use, 1});
    const VkSemaphoreWaitInfo wait{
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &ready.semaphore, &ready.value};
    EXPECT_EQ(vkWaitSemaphores(mine.handles.device, &wait, 60'000'000'000), VK_SUCCESS);
    EXPECT_GE(submissions, 1);
    vulkan_take_back(gpu, {});
    EXPECT_EQ(first_word(buffer), 7u);
  }
  vkDestroyDevice(mine.handles.device, nullptr);
}

}  // namespace compat::vulkan
