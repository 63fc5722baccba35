#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "gpu/commands/barrier_planner.hpp"
#include "gpu/commands/capture.hpp"
#include "gpu/device/allocator.hpp"

namespace throng::detail {

class PassTimer;

/// Records copies, fills and dispatches into the open command buffer, and places the barriers between them. Declare the
/// uses of a command first, and then record it. A call that records can fail only in opening a command buffer, before
/// it has changed anything.
class Commands {
 public:
  /// An estimate of the work that has been recorded and not submitted. Copies and fills count as workgroups too.
  struct Load {
    std::uint64_t commands = 0;
    std::uint64_t workgroups = 0;
  };

  Commands(Device& device, Queue& queue, Allocator& allocator, Statistics& statistics, Tracer& tracer);
  ~Commands();

  /// Announces the uses of the commands that follow, and places a barrier if they conflict with earlier ones. Those
  /// commands must not conflict with each other.
  void declare(std::span<const Use> uses);
  /// Notes the declared uses again, when a submission has come between the commands that were declared together. The
  /// later commands have a new ticket, and the submission may have ended with a barrier.
  void resume(std::span<const Use> uses);
  /// Announces commands that may read any memory. They must be followed by `barrier_to_host`.
  void declare_reading_everything();
  /// Announces commands that may write any memory, and places a barrier. They must be followed by another.
  void declare_writing_everything();
  /// Announces commands that the application records in Throng's command buffer, at any pipeline stage, and returns it.
  VkCommandBuffer declare_foreign(std::span<const Use> uses, std::string_view label);
  /// Submits, and announces commands in the application's own command buffers, which end with `Queue::take_back`.
  [[nodiscard]] VulkanPoint hand_over(std::span<const Use> uses);

  void barrier();
  /// A barrier that also lets the host read what was written, once the submission has finished.
  void barrier_to_host();

  /// No two targets may overlap, nor a target and a source.
  void copy(std::span<const Copy> copies);
  void fill(DeviceAddress address, std::uint64_t size, std::uint32_t word);
  /// Zeroes memory that was just allocated for `resource`. No earlier command can touch it, so it needs no barrier.
  void zero_new(const Allocation& allocation, Resource& resource);
  /// `groups_at` is as in `Dispatch`.
  void dispatch(const ComputePipeline& pipeline, std::uint32_t groups, std::span<const std::byte> push,
                std::string_view label, DeviceAddress groups_at = 0);

  /// Sends commands and barriers to `capture` from now on, or with null to the command buffer again. Whatever is
  /// declared next gets a barrier.
  void divert(Capture* capture) noexcept;
  /// These three are for the capture, and do nothing if there is none. See `Capture`.
  void vary(std::span<const TickWords> words) noexcept {
    if (capture_ != nullptr) capture_->vary(words);
  }
  void forbid_repeating() noexcept {
    if (capture_ != nullptr) capture_->forbid_repeating();
  }
  void play_captured() noexcept {
    if (capture_ != nullptr) capture_->play();
  }
  /// Rises at each barrier. `Resource` has those in which it was last used.
  [[nodiscard]] std::uint64_t epoch() const noexcept { return planner_.epoch(); }

  [[nodiscard]] const Load& load() const noexcept { return load_; }
  void submit();
  /// Submits if `ticket` needs it, and blocks until it has finished.
  void wait(Ticket ticket);

  /// Makes the `PassTimer` if there is none. Passes are then timed while `set_pass_timing` or a trace is on.
  void make_timer();
  void set_pass_timing(bool on);
  [[nodiscard]] std::span<const PassTime> pass_times() const noexcept;

  /// Destroys the timer. The queue must be closed.
  void close() noexcept;

 private:
  void add_load(std::uint64_t workgroups) noexcept;
  /// Labels and times what follows, up to `end_pass` or the next pass. The command buffer must be open.
  void begin_pass(std::string_view label, std::uint64_t bytes = 0) noexcept;
  void end_pass() noexcept;
  void record_barrier(bool to_host);
  void make_sizes_visible();
  void note(std::span<const Use> uses) noexcept;
  [[nodiscard]] bool barrier_is_due() const noexcept {
    return capture_ == nullptr && (after_foreign_ || after_capture_);
  }

  Device& device_;
  Queue& queue_;
  Allocator& allocator_;
  Statistics& statistics_;
  Tracer& tracer_;
  BarrierPlanner planner_;
  Load load_;
  std::unique_ptr<PassTimer> timer_;
  Capture* capture_ = nullptr;
  std::uint32_t barriers_for_sizes_ = 0;  // How many more of them are to cover indirect dispatches.
  bool sizes_are_visible_ = false;        // The last one did.
  bool timing_ = false;
  bool in_pass_ = false;
  bool after_foreign_ = false;  // After the application's commands: a barrier over every stage is due.
  bool after_capture_ = false;  // The planner does not know what needs a barrier.
  bool host_written_ = false;   // A barrier to the host is due before the submission ends.
};

}  // namespace throng::detail
