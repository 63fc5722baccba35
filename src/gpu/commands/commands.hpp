#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "gpu/commands/barrier_planner.hpp"
#include "gpu/device/allocator.hpp"

namespace throng::detail {

class PassTimer;

struct Copy {
  DeviceAddress from = 0;
  DeviceAddress to = 0;
  std::uint64_t size = 0;
};

/// What a dispatch binds.
struct ComputePipeline {
  VkPipeline pipeline = VK_NULL_HANDLE;
  /// How many plain workgroups one of its own counts as, in an estimate of a submission's time.
  std::uint32_t weight = 1;
  VkDescriptorSet loop_watch = VK_NULL_HANDLE;  ///< If it has one.
  std::uint32_t loop_watch_offset = 0;
};

/// Records commands on addresses, and the barriers between them. Each call can fail only in opening a command buffer,
/// before it has changed anything.
class Commands {
 public:
  /// An estimate of the work that has been recorded and not submitted. Copies and fills count as workgroups too.
  struct Load {
    std::uint64_t commands = 0;
    std::uint64_t workgroups = 0;
  };

  Commands(Device& device, Queue& queue, Allocator& allocator, Statistics& statistics, Tracer& tracer);
  ~Commands();

  /// Announces the accesses of the commands that follow, which must not conflict with each other.
  void declare(std::span<const Use> uses);
  /// For commands that go on with the same accesses after a submission, whose barrier and ticket do not cover them.
  void resume(std::span<const Use> uses);
  /// Announces commands that may read any memory. They must be followed by `barrier_to_host`.
  void declare_reading_everything();
  /// Announces commands that the application records, at any stage.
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
  void dispatch(const ComputePipeline& pipeline, std::uint32_t groups, std::span<const std::byte> push,
                std::string_view label);

  [[nodiscard]] const Load& load() const noexcept { return load_; }
  void submit();
  /// Submits if `ticket` needs it, and blocks until it has finished.
  void wait(Ticket ticket);

  /// Once there is a timer, passes are timed while `set_pass_timing` or a trace is on.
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
  void note(std::span<const Use> uses) noexcept;

  Device& device_;
  Queue& queue_;
  Allocator& allocator_;
  Statistics& statistics_;
  Tracer& tracer_;
  BarrierPlanner planner_;
  Load load_;
  std::unique_ptr<PassTimer> timer_;
  bool timing_ = false;
  bool in_pass_ = false;
  bool after_foreign_ = false;  // The next barrier is due before anything else, and must cover every stage.
  bool host_written_ = false;   // A barrier to the host is due before the submission ends.
};

}  // namespace throng::detail
