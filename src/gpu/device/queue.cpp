#include "gpu/device/queue.hpp"

#include <chrono>
#include <utility>

#include "core/containers.hpp"
#include "core/fail.hpp"

namespace throng::detail {

Queue::Queue(Device& device, Statistics& statistics, Tracer& tracer)
    : device_(device), statistics_(statistics), tracer_(tracer) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  // A frame that runs further ahead of the device than any before it should not be the one to reach the heap.
  slots_.reserve(32);
  check(device_.vkCreateSemaphore(device_.handle, &info, nullptr, &timeline_), "make the timeline");
  device_.name(VK_OBJECT_TYPE_SEMAPHORE, timeline_, "Throng timeline");
}

Queue::~Queue() {
  drain();
  close();
}

void Queue::close() noexcept {
  if (is_closed()) return;
  device_.vkDestroyCommandPool(device_.handle, pool_, nullptr);
  device_.vkDestroySemaphore(device_.handle, std::exchange(timeline_, VK_NULL_HANDLE), nullptr);
  open_ = VK_NULL_HANDLE;
  submitted_ = finished_ = 0;
}

void Queue::submit() {
  throw_if_lost();
  throw_if_handed_over();
  if (ticket() == submitted_) return;
  const TraceSpan span(tracer_, TraceKind::frame, "submit");
  if (is_open() && device_.vkEndCommandBuffer(std::exchange(open_, VK_NULL_HANDLE)) != VK_SUCCESS) {
    // Uploads are gone with the commands, so the device's data can no longer be trusted.
    lost_ = true;
    throw_if_lost();
  }
  const Ticket next = submitted_ + 1;
  const std::uint32_t waits = application_done_.semaphore != VK_NULL_HANDLE ? 1 : 0;
  const VkPipelineStageFlags all_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = waits,
                                             .pWaitSemaphoreValues = &application_done_.value,
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &next};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = &application_done_.semaphore,
                          .pWaitDstStageMask = &all_stages,
                          .commandBufferCount = static_cast<std::uint32_t>(unsent_.size()),
                          .pCommandBuffers = unsent_.data(),
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &timeline_};
  check_and_watch(device_.submit(info), "submit work");
  submitted_ = next;
  if (waits > 0) has_waited_for_application_ = true;
  hand_over_ = HandOverState::none;
  application_done_ = {};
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
      finished_ = std::max(known_finished(), value);
    }
  }
  return ticket <= finished_;
}

void Queue::wait(Ticket ticket) {
  throw_if_closed();
  if (finished(ticket)) return;
  ++statistics_.waits;
  const TraceSpan span(tracer_, TraceKind::wait, "wait for the device");
  // Waking from sleep takes longer than a small submission does. A software device needs the core for itself.
  if (device_.adapter.info.kind != DeviceKind::software) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    while (!lost_ && std::chrono::steady_clock::now() < deadline) {
      if (finished(ticket)) return;
    }
  }
  throw_if_lost();
  check_and_watch(sleep_until({timeline_, ticket}), "wait for the device");
  finished_ = ticket;
}

void Queue::drain() noexcept {
  if (finished_ < submitted_ && sleep_until({timeline_, submitted_}) == VK_SUCCESS && !lost_) finished_ = submitted();
  if (application_done_.semaphore != VK_NULL_HANDLE) sleep_until(application_done_);
}

void Queue::drain_at_exit() noexcept {
  constexpr std::uint64_t patience = 5'000'000'000;
  const Ticket last = submitted_;
  if (finished_ >= last) return;
  if (sleep_until({timeline_, last}, has_waited_for_application_ ? patience : UINT64_MAX) == VK_SUCCESS)
    finished_ = last;
}

VulkanPoint Queue::hand_over() noexcept {
  hand_over_ = HandOverState::handed_over;
  return {timeline_, submitted_};
}

void Queue::take_back(VulkanPoint done) {
  if (hand_over_ != HandOverState::handed_over) {
    fail(ErrorCode::invalid_state, "vulkan_take_back was called with nothing lent; call vulkan_hand_over first");
  }
  if (done.semaphore == timeline_) {
    fail(ErrorCode::invalid_argument,
         "vulkan_take_back was given Throng's timeline; give one that the application signals");
  }
  hand_over_ = HandOverState::taken_back;
  application_done_ = done;
}

void Queue::end_hand_over() noexcept {
  if (is_handed_over()) hand_over_ = HandOverState::taken_back;
  application_done_ = {};
}

void Queue::throw_if_closed() const {
  if (!is_closed()) return;
  fail(ErrorCode::invalid_state,
       "cannot use {}: it was adopted, and went back to the application when the context was destroyed; destroy that "
       "context last",
       device_.adapter.info.name);
}

void Queue::throw_if_handed_over() const {
  if (!is_handed_over()) return;
  fail(ErrorCode::invalid_state, "cannot submit work during a hand-over; call vulkan_take_back first");
}

void Queue::throw_if_lost() const {
  throw_if_closed();
  if (lost_) check(VK_ERROR_DEVICE_LOST, "use " + device_.adapter.info.name);
}

void Queue::begin_next() {
  throw_if_lost();
  reserve_more(unsent_);
  if (next_) return;
  const Slot& slot = free_slot();
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.vkBeginCommandBuffer(slot.commands, &info), "begin a command buffer");
  next_ = static_cast<std::size_t>(&slot - slots_.data());
}

void Queue::begin() {
  begin_next();
  Slot& slot = slots_[*std::exchange(next_, std::nullopt)];
  slot.ticket = submitted_ + 1;
  unsent_.push_back(open_ = slot.commands);
}

/// One serves every command buffer, since a driver keeps spare memory in each pool.
VkCommandPool Queue::pool() {
  if (pool_ != VK_NULL_HANDLE) return pool_;
  const VkCommandPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT | VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = device_.adapter.queue_family};
  VkCommandPool made = VK_NULL_HANDLE;
  check(device_.vkCreateCommandPool(device_.handle, &info, nullptr, &made), "make a command pool");
  return pool_ = made;
}

Queue::Slot& Queue::free_slot() {
  const auto oldest = std::ranges::min_element(slots_, {}, &Slot::ticket);
  if (oldest != slots_.end() && finished(oldest->ticket)) return *oldest;

  reserve_more(slots_);
  Slot slot;
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool(), .commandBufferCount = 1};
  check(device_.vkAllocateCommandBuffers(device_.handle, &info, &slot.commands), "make a command buffer");
  device_.name(VK_OBJECT_TYPE_COMMAND_BUFFER, slot.commands, "Throng commands");
  return slots_.emplace_back(slot);
}

VkResult Queue::sleep_until(VulkanPoint point, std::uint64_t nanoseconds) noexcept {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &point.semaphore,
                                 .pValues = &point.value};
  VkResult result = VK_TIMEOUT;
  do {
    result = device_.vkWaitSemaphores(device_.handle, &info, nanoseconds);
  } while (result == VK_TIMEOUT && nanoseconds == UINT64_MAX);
  return result;
}

void Queue::check_and_watch(VkResult result, std::string_view action) {
  lost_ = lost_ || result == VK_ERROR_DEVICE_LOST;
  check(result, action);
}

}  // namespace throng::detail
