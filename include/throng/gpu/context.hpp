#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "throng/core/executor.hpp"
#include "throng/core/result.hpp"
#include "throng/gpu/cache_options.hpp"
#include "throng/gpu/device_info.hpp"
#include "throng/gpu/statistics.hpp"

namespace throng {

class Context;
struct VulkanDevice;

namespace detail {
class Gpu;
Gpu& gpu_of(Context& context) noexcept;
/// Shared ownership of the context's device, for an object that may outlive the user's `Context`. The result points to
/// an internal `Context`, which is the same for every caller.
[[nodiscard]] std::shared_ptr<Context> share(Context& context) noexcept;
}  // namespace detail

/// Chooses a context's device, and sets its limits and debugging aids.
struct ContextOptions {
  /// An index from `list_devices`, or part of a name in any letter case. Empty takes the best device.
  std::string device{};
  /// The application's own device, to use instead of making one; see throng/gpu/vulkan.hpp. It is copied. `device`,
  /// `validation`, `debug_names` and `vulkan_entry` are then the application's business, and must be left alone.
  const VulkanDevice* adopt = nullptr;
  /// The most device memory to use, in bytes. By default, all that the device has.
  std::optional<std::uint64_t> memory_budget{};
  /// `begin_frame` waits while this many frames are unfinished.
  std::uint32_t frames_in_flight = 8;
  /// While this many readback batches are undelivered, a frame's requests are refused.
  std::uint32_t batches_in_flight = 4;
  /// The size that the upload ring may grow to; 2,048 bytes at least. Work is submitted early when half of it fills.
  std::uint64_t staging_bytes = std::uint64_t{64} << 20;
  /// A changed range of at least this many bytes is uploaded by a copy command, and shorter ones by the scatter shader.
  /// The default suits the device.
  std::optional<std::uint32_t> min_copy_bytes{};
  /// A frame that requests at least this many rows gets them through the gather shader, and fewer by copy commands. The
  /// default suits the device.
  std::optional<std::uint32_t> min_gather_rows{};
  /// For every shader and pipeline that the context compiles.
  CacheOptions cache = CacheOptions();  // With braces, GCC 12 warns falsely where later members are set.
  /// Turns on the Vulkan validation layers, with synchronisation validation. They report to `log`.
  bool validation = false;
  /// Names objects and passes for debuggers such as RenderDoc. `validation` does so too.
  bool debug_names = false;
  /// Receives warnings, and the layers' messages, on the thread that caused them. It must not throw or call Throng.
  /// Throng prints nothing by itself.
  std::function<void(std::string_view message)> log{};
  /// Packs large uploads. By default, `make_executor()`.
  std::shared_ptr<Executor> executor{};
  /// A `vkGetInstanceProcAddr` to use instead of the system loader's. Every Vulkan call of the context goes through it.
  void* vulkan_entry = nullptr;
};

/// The connection to one GPU, from which tables, worlds and crowds are made. It records their work, and submits it
/// frame by frame.
///
/// A context and all that is made from it are used from one thread at a time. They share the device, which lasts until
/// the last of them has gone, so they can be destroyed in any order, and can be static.
///
/// Writes and dispatches are allowed outside a frame too, and are submitted as they add up. Readback requests are
/// allowed there as well, and are sent by the next `end_frame`.
class Context {
 public:
  explicit Context(const ContextOptions& options = {});
  [[nodiscard]] static Result<std::unique_ptr<Context>> try_create(const ContextOptions& options = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  /// Waits for submitted work. What was made from the context goes on working, but `log` is no longer called. An
  /// adopted device is given back at once, and whatever then needs it throws.
  ~Context();

  /// Delivers the readback batches that have finished, oldest first.
  void begin_frame();
  /// Uploads what changed, adds this frame's requests and submits. A frame with nothing to do calls no Vulkan.
  /// If it fails for want of memory the frame stays open, and the call can be repeated.
  void end_frame();
  /// Uploads what changed, submits, and blocks until the device has done it all. Delivers nothing.
  void wait();

  Result<> try_begin_frame();
  Result<> try_end_frame();
  Result<> try_wait();

  [[nodiscard]] const DeviceInfo& device() const noexcept;
  /// Since the context was made.
  [[nodiscard]] const Statistics& statistics() const noexcept;
  /// Between the last two calls of `end_frame`.
  [[nodiscard]] const Statistics& frame_statistics() const noexcept;
  [[nodiscard]] MemoryUse memory() const noexcept;

  /// While on, each dispatch, copy and `vulkan_commands` is timed by two timestamps, which costs the device a little.
  void set_pass_timing(bool on);
  /// The device's times in the newest frame that had finished at the last `begin_frame` or wait, summed by label in
  /// order of first use. Empty while timing is off. Never blocks; valid until the next call that is not `const`.
  [[nodiscard]] std::span<const PassTime> pass_times() const noexcept;

 private:
  friend class detail::Gpu;
  friend detail::Gpu& detail::gpu_of(Context& context) noexcept;

  /// Refers to `gpu` without owning it.
  Context(detail::Gpu& gpu, std::nullptr_t) noexcept;

  std::shared_ptr<detail::Gpu> gpu_;
};

}  // namespace throng
