#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "throng/gpu/context.hpp"

#include "gpu/cache/disk_cache.hpp"
#include "gpu/commands/commands.hpp"
#include "gpu/commands/fault_log.hpp"
#include "gpu/device/device_objects.hpp"
#include "gpu/device/exit_watch.hpp"

namespace throng {
class ShaderCompiler;
}

namespace throng::detail {

/// How the layer above takes part in frames without this one knowing it.
class FrameClient {
 public:
  virtual ~FrameClient() = default;

  /// The start of a frame. Also called after device loss, to settle what is in flight.
  virtual void deliver() noexcept = 0;
  /// Brings up to date on the device every resource in `uses` that `needs_flush`.
  virtual void flush(std::span<const Use> uses) = 0;
  /// Uploads what no dispatch has asked for.
  virtual void flush_all() = 0;
  /// The last commands of a frame.
  virtual void close_frame() = 0;
  /// Called now and then, to give back memory that has long been unused.
  virtual void trim() noexcept = 0;
};

/// The inside of a `Context`, as the layers above see it. Whatever refers to it, and is not owned by it or by something
/// that does so already, holds `share(context)` in a member that is destroyed last.
class Gpu : public std::enable_shared_from_this<Gpu> {
  std::function<void(std::string_view)> log_;  // The application's. Every copy of `options.log` calls this one.

 public:
  explicit Gpu(const ContextOptions& chosen);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  /// The `Context` is going, and others still need the device. Lets go of all that the application lent.
  void outlive_context() noexcept;
  void drop_callbacks() noexcept { log_ = nullptr; }

  void begin_frame();
  void end_frame();
  void wait();
  /// The wait before the host reads what the ticket's work wrote. Throws if a check has failed on the device.
  void wait_for_values(Ticket ticket);

  /// Checks and flushes the uses of a user's command. Then the command is declared, and `note_writes` called.
  void prepare(std::span<const Use> uses, std::string_view command);
  static void note_writes(std::span<const Use> uses) noexcept;

  /// Submits if much has been recorded, since some systems reset a device that spends two seconds on one submission.
  /// Then waits if the device is far behind, and frees what it has done with. Call it only between commands.
  void pace() noexcept;

  Context context{*this, nullptr};  ///< What `share` points to.
  ContextOptions options;
  Statistics statistics;
  Statistics frame_statistics;
  Tracer tracer{this};
  DiskCache pipeline_cache;
  Device device;
  Queue queue;
  ExitWatch exit_watch{queue};
  DeviceObjects objects{queue};
  Allocator allocator;
  Commands commands;
  FaultLog faults{queue, allocator, commands};
  std::unique_ptr<FrameClient> client;
  /// Made by `shader_compiler`. A shared pointer carries its deleter, so this layer links no compiler.
  std::shared_ptr<ShaderCompiler> compiler;

 private:
  void collect() noexcept;
  void trace_frame() noexcept;

  std::vector<Ticket> frame_tickets_;  // A ring of the last `frames_in_flight` frames.
  Statistics at_last_frame_;
  TraceClock::time_point frame_begin_;  // Kept only while a trace is on.
  bool in_frame_ = false;
};

}  // namespace throng::detail
