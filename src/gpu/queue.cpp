#include "gpu/queue.hpp"

#include <chrono>
#include <utility>

#include "core/containers.hpp"

namespace throng::detail {

Queue::Queue(Device& device, Statistics& statistics) : device_(device), statistics_(statistics) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  // A frame that runs further ahead of the device than any before it should not be the one to reach the heap.
  slots_.reserve(32);
  check(device_.vkCreateSemaphore(device_.handle, &info, nullptr, &timeline_), "make the timeline");
}

Queue::~Queue() {
  drain();
  for (const Slot& slot : slots_) device_.vkDestroyCommandPool(device_.handle, slot.pool, nullptr);
  device_.vkDestroySemaphore(device_.handle, timeline_, nullptr);
}

void Queue::submit() {
  throw_if_lost();
  if (unsent_.empty()) return;
  if (is_open() && device_.vkEndCommandBuffer(std::exchange(open_, VK_NULL_HANDLE)) != VK_SUCCESS) {
    // Uploads are gone with the commands, so the device's data can no longer be trusted.
    lost_ = true;
    throw_if_lost();
  }
  const Ticket ticket = submitted_ + 1;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &ticket};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .commandBufferCount = static_cast<std::uint32_t>(unsent_.size()),
                          .pCommandBuffers = unsent_.data(),
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &timeline_};
  check_and_watch(device_.vkQueueSubmit(device_.queue, 1, &info, VK_NULL_HANDLE), "submit work");
  submitted_ = ticket;
  unsent_.clear();
  ++statistics_.submissions;
}

bool Queue::finished(Ticket ticket) noexcept {
  if (ticket > finished_ && ticket <= submitted_ && !lost_) {
    Ticket value = 0;
    const VkResult result = device_.vkGetSemaphoreCounterValue(device_.handle, timeline_, &value);
    // Some drivers report a lost device by signalling the largest value.
    if (result == VK_ERROR_DEVICE_LOST || (result == VK_SUCCESS && value > submitted_)) {
      lost_ = true;
    } else if (result == VK_SUCCESS) {
      finished_ = std::max(finished_, value);
    }
  }
  return ticket <= finished_;
}

void Queue::wait(Ticket ticket) {
  if (finished(ticket)) return;
  ++statistics_.waits;
  // Waking from sleep takes longer than a small submission does. A software device needs the core for itself.
  if (device_.adapter.info.kind != DeviceKind::software) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    while (!lost_ && std::chrono::steady_clock::now() < deadline) {
      if (finished(ticket)) return;
    }
  }
  throw_if_lost();
  check_and_watch(sleep_until(ticket), "wait for the device");
  finished_ = ticket;
}

void Queue::drain() noexcept { sleep_until(submitted_); }

void Queue::throw_if_lost() const {
  if (lost_) check(VK_ERROR_DEVICE_LOST, "use " + device_.adapter.info.name);
}

void Queue::begin() {
  throw_if_lost();
  reserve_more(unsent_);
  Slot& slot = free_slot();
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.vkBeginCommandBuffer(slot.commands, &info), "begin a command buffer");
  slot.ticket = submitted_ + 1;
  unsent_.push_back(open_ = slot.commands);
}

Queue::Slot& Queue::free_slot() {
  const auto oldest = std::ranges::min_element(slots_, {}, &Slot::ticket);
  if (oldest != slots_.end() && finished(oldest->ticket)) return *oldest;

  reserve_more(slots_);
  Slot slot;
  const VkCommandPoolCreateInfo pool{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT | VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = device_.adapter.queue_family};
  check(device_.vkCreateCommandPool(device_.handle, &pool, nullptr, &slot.pool), "make a command pool");
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = slot.pool, .commandBufferCount = 1};
  const VkResult result = device_.vkAllocateCommandBuffers(device_.handle, &info, &slot.commands);
  if (result != VK_SUCCESS) device_.vkDestroyCommandPool(device_.handle, slot.pool, nullptr);
  check(result, "make a command buffer");
  return slots_.emplace_back(slot);
}

VkResult Queue::sleep_until(Ticket ticket) noexcept {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline_,
                                 .pValues = &ticket};
  VkResult result = VK_TIMEOUT;
  while (result == VK_TIMEOUT) result = device_.vkWaitSemaphores(device_.handle, &info, UINT64_MAX);
  return result;
}

void Queue::check_and_watch(VkResult result, std::string_view action) {
  lost_ = lost_ || result == VK_ERROR_DEVICE_LOST;
  check(result, action);
}

}  // namespace throng::detail
