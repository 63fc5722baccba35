#pragma once

#include <cstdint>
#include <vector>

#include "throng/gpu/statistics.hpp"

#include "gpu/device.hpp"

namespace throng::detail {

/// The number of a submission, which is the value that it signals on the timeline. Ticket 0 has always finished.
using Ticket = std::uint64_t;

/// Command buffers, their submission, and the timeline that says how far the device has come.
class Queue {
 public:
  Queue(Device& device, Statistics& statistics);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// The command buffer being recorded, begun if need be. Once this has returned, it cannot fail before `submit`.
  VkCommandBuffer open() {
    if (open_ == VK_NULL_HANDLE) begin();
    return open_;
  }
  [[nodiscard]] bool is_open() const noexcept { return open_ != VK_NULL_HANDLE; }

  /// The ticket that covers every command recorded so far.
  [[nodiscard]] Ticket ticket() const noexcept { return submitted_ + (unsent_.empty() ? 0 : 1); }
  [[nodiscard]] Ticket submitted() const noexcept { return submitted_; }

  /// Does nothing when nothing was recorded. If the driver refuses, the commands go with the next submission.
  void submit();
  /// Never blocks. After device loss nothing more finishes.
  [[nodiscard]] bool finished(Ticket ticket) noexcept;
  /// Blocks until a submitted ticket has finished.
  void wait(Ticket ticket);
  /// Waits for all that was submitted, for destructors.
  void drain() noexcept;

  [[nodiscard]] bool lost() const noexcept { return lost_; }
  void throw_if_lost() const;

 private:
  struct Slot {
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Ticket ticket = 0;
  };

  void begin();
  Slot& free_slot();
  VkResult sleep_until(Ticket ticket) noexcept;
  void check_and_watch(VkResult result, std::string_view action);

  Device& device_;
  Statistics& statistics_;
  VkSemaphore timeline_ = VK_NULL_HANDLE;
  std::vector<Slot> slots_;
  std::vector<VkCommandBuffer> unsent_;
  VkCommandBuffer open_ = VK_NULL_HANDLE;
  Ticket submitted_ = 0;
  Ticket finished_ = 0;
  bool lost_ = false;
};

}  // namespace throng::detail
