#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "throng/gpu/context.hpp"

namespace throng::test {

/// Stands between a context and the real driver, through `ContextOptions::vulkan_entry`, and misbehaves on request.
/// One exists at a time, serves one context, and outlives it.
class FaultDriver {
 public:
  /// `entry` is the driver to stand before; by default the system's.
  explicit FaultDriver(void* entry = nullptr);
  FaultDriver(const FaultDriver&) = delete;
  FaultDriver& operator=(const FaultDriver&) = delete;
  ~FaultDriver();

  /// `for_tests(options)`, through this driver.
  [[nodiscard]] ContextOptions options(ContextOptions options = {}) const;

  /// Lets the oldest held submissions run, and waits for them. It stops at one whose semaphore is not yet signalled, as
  /// a queue of its own would, and leaves the real queue free for the application.
  void release(std::size_t count = SIZE_MAX);
  /// How many submissions have been let through.
  [[nodiscard]] std::uint64_t released() const;

  /// Submissions reach the device only when they are released or waited for.
  bool hold = false;
  /// The next submission signals that it has finished, but none of its commands run.
  bool skip_next_submission = false;
  /// Submitting, polling and waiting report a lost device.
  bool lost = false;
  /// Counts down with each call that can run out of memory. The call that finds it at zero fails, and it is reset.
  std::optional<int> calls_until_failure;
  /// Every allocation of device or host memory fails.
  bool no_memory = false;
  /// Set before the context is made: the host gets its own copy of mapped memory, which only flushes and invalidations
  /// exchange with the device's.
  bool non_coherent = false;
  /// Set before the context is made: the device lacks 64-bit floats, or scalar block layout.
  bool no_doubles = false;
  bool no_scalar_layout = false;
  /// Set before the context is made: the first memory type is device-local, and has a heap of this size to itself.
  std::optional<std::uint64_t> first_heap_bytes;
  std::uint64_t first_heap_used = 0;
  /// Set before the context is made: as on MoltenVK, devices are listed only on request, and offer a subset of Vulkan.
  bool portability = false;
  bool portability_subset_enabled = false;

  /// A letter for each command recorded: Copy, Dispatch, Fill, or a Barrier that wholly orders compute and transfer.
  /// One that covers All stages is A, one that also reaches the Host is H, and any weaker one is '?'.
  /// An Indirect dispatch needs its size made visible, which a barrier does alone or as well: that is an s.
  std::string commands;

  /// Every function that the context has looked up, and so all that it can call.
  std::set<std::string> functions;
  /// Called inside each `vkQueueSubmit`.
  std::function<void()> on_submit;
  /// Called, on the waiting thread, when a wait has gone on for 0.1 s.
  std::function<void()> on_long_wait;
  /// The names given to objects, and the labels recorded, each as "name(" and ")".
  std::set<std::string> names;
  std::string labels;
  /// Pipeline caches that were made from data.
  int warm_pipeline_caches = 0;
  int destroyed_pipelines = 0;
  bool device_destroyed = false;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace throng::test
