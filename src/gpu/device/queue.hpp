#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "throng/gpu/statistics.hpp"

#include "gpu/device/device.hpp"
#include "gpu/trace/tracer.hpp"

namespace throng::detail {

/// The number of a submission, which is the value that it signals on the timeline. Ticket 0 has always finished.
using Ticket = std::uint64_t;

/// Hands out the command buffer to record into, submits it, and tracks on a timeline semaphore which submissions have
/// finished.
class Queue {
 public:
  Queue(Device& device, Statistics& statistics, Tracer& tracer);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// The command buffer being recorded, begun if need be. Once this has returned, it cannot fail before `submit`.
  VkCommandBuffer open() {
    if (open_ == VK_NULL_HANDLE) begin();
    return open_;
  }
  /// Begins the command buffer that is to follow the next submission, so that `open` cannot fail then either.
  void begin_next();
  [[nodiscard]] bool is_open() const noexcept { return open_ != VK_NULL_HANDLE; }

  /// The ticket that covers every command recorded so far, and the application's own under a hand-over.
  [[nodiscard]] Ticket ticket() const noexcept {
    return submitted_ + (unsent_.empty() && hand_over_ == HandOverState::none ? 0 : 1);
  }
  [[nodiscard]] Ticket submitted() const noexcept { return submitted_; }

  /// Does nothing when `ticket` is submitted already. If the driver refuses, the commands go with the next submission.
  void submit();
  /// Never blocks. After device loss nothing more finishes.
  [[nodiscard]] bool finished(Ticket ticket) noexcept;
  /// The newest ticket that has been seen to finish.
  [[nodiscard]] Ticket known_finished() const noexcept { return finished_; }
  /// Blocks until a submitted ticket has finished.
  void wait(Ticket ticket);
  /// Waits for all that was submitted, for destructors.
  void drain() noexcept;
  /// The same from any thread. It gives up on work that may be waiting for the application.
  void drain_at_exit() noexcept;
  /// Destroys the Vulkan objects, after `drain`. From then on nothing finishes, and what would use the device throws.
  void close() noexcept;
  [[nodiscard]] bool is_closed() const noexcept { return timeline_ == VK_NULL_HANDLE; }
  void throw_if_closed() const;

  /// Called after `submit`. Holds back the next submission until `take_back`, and then makes it wait for `done`, so
  /// that its ticket covers the application's work too.
  [[nodiscard]] VulkanPoint hand_over() noexcept;
  void take_back(VulkanPoint done);
  /// After `drain`: forgets the application's semaphore, and a hand-over that was never ended.
  void end_hand_over() noexcept;
  [[nodiscard]] bool is_handed_over() const noexcept { return hand_over_ == HandOverState::handed_over; }
  void throw_if_handed_over() const;

  [[nodiscard]] bool lost() const noexcept { return lost_; }
  /// Or if closed.
  void throw_if_lost() const;

 private:
  struct Slot {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Ticket ticket = 0;
  };

  enum class HandOverState { none, handed_over, taken_back };

  void begin();
  VkCommandPool pool();
  Slot& free_slot();
  VkResult sleep_until(VulkanPoint point, std::uint64_t nanoseconds = UINT64_MAX) noexcept;
  void check_and_watch(VkResult result, std::string_view action);

  Device& device_;
  Statistics& statistics_;
  Tracer& tracer_;
  VkSemaphore timeline_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  std::vector<Slot> slots_;
  std::vector<VkCommandBuffer> unsent_;
  VkCommandBuffer open_ = VK_NULL_HANDLE;
  std::optional<std::size_t> next_;  // The slot that has been begun ahead.
  // These three are atomic for `drain_at_exit`.
  std::atomic<Ticket> submitted_ = 0;
  std::atomic<Ticket> finished_ = 0;
  std::atomic<bool> has_waited_for_application_ = false;
  HandOverState hand_over_ = HandOverState::none;
  VulkanPoint application_done_;
  bool lost_ = false;
};

}  // namespace throng::detail
