#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "throng/core/error.hpp"

#include "gpu/commands/commands.hpp"

namespace throng::detail {

/// The error for a check that failed in a shader. `FaultLog::check` throws it only once, so code that catches and
/// ignores errors must rethrow this one.
class DeviceFault : public Error {
 public:
  using Error::Error;
};

/// One check in a shader, and the error that its failure becomes.
struct FaultSite {
  ErrorCode code = ErrorCode::out_of_range;
  /// `$0` to `$3` stand for the words that the shader reported, `$-0` to `$-3` for the same read as signed, and
  /// `$f0` to `$f3` for them as floats.
  std::string text;

  /// The text, with these words in it.
  [[nodiscard]] std::string describe(const std::array<std::uint32_t, 4>& words) const;

  friend bool operator==(const FaultSite&, const FaultSite&) = default;
};

/// The record in host memory to which the shaders of one owner, such as a system or a table, report a failed check.
/// They pass `address()` to `throng_report_fault` in throng/gpu/detail/fault.glsl. Only the first report is kept and
/// only the host reads it, so a command needs no `Use` for it.
class FaultSource {
 public:
  [[nodiscard]] DeviceAddress address() const noexcept { return record_.address(); }

  /// Starts the error, as in "system 'steer'".
  std::string label;
  /// By the number that the shader reports. Sites may be added while the source is in use.
  std::vector<FaultSite> sites;
  /// Places in the user's source. The upper half of a reported site's number is one more than an index into them, or
  /// zero.
  std::vector<std::string> lines;
  /// If set, says where the check failed, given words 0 and 1 of the report. The owner must clear it before it drops
  /// the source, which the log may keep for longer.
  std::function<std::string(std::uint32_t, std::uint32_t)> locate;

 private:
  /// Turns checks that failed in shaders into exceptions on the host. It keeps a context's `FaultSource`s, and is
  /// consulted before any value from the device is handed out, so that no result of a failed run is seen before its
  /// error.
  friend class FaultLog;

  Allocation record_;
  Ticket last_use_ = 0;  // Set once the owner has let go.
};

/// Turns checks that failed on the device into errors on the host, before any value computed since is handed out.
class FaultLog {
 public:
  FaultLog(Queue& queue, Allocator& allocator, Commands& commands) noexcept
      : queue_(queue), allocator_(allocator), commands_(commands) {}

  /// Makes a source. What its shaders report is thrown even if its owner has dropped it by then. They may read
  /// `readable_bytes` at its address, in place of a value that a failed check found missing.
  [[nodiscard]] std::shared_ptr<FaultSource> open(std::string label, std::vector<FaultSite> sites,
                                                  std::uint32_t readable_bytes = 0);

  /// Throws what finished work has reported, once. Call it between waiting for a value and handing it out.
  void check();
  /// Whether the ticket has finished and `check` has nothing to throw. For callers that hand out values and cannot
  /// throw.
  [[nodiscard]] bool finished_cleanly(Ticket ticket) noexcept;

 private:
  /// Also forgets the sources that can report nothing more.
  [[nodiscard]] bool any_reported();
  [[nodiscard]] bool has_report(const FaultSource& source) const;
  void clear(FaultSource& source);

  Queue& queue_;
  Allocator& allocator_;
  Commands& commands_;
  std::vector<std::shared_ptr<FaultSource>> sources_;
  Ticket clean_through_ = 0;
};

}  // namespace throng::detail
