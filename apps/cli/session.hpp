#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "throng/anim/rig.hpp"
#include "throng/gpu/context.hpp"
#include "throng/gpu/trace.hpp"
#include "throng/model/model.hpp"

namespace throng::apps {

struct CommandLine;

enum class Images { skip, decode };

/// A loaded model and the rig that was built from it.
struct RiggedModel {
  Model model;
  Rig rig{model};
};

/// Applies the options that go with any subcommand: it loads files, and opens the device and the trace when they are
/// first asked for.
class Session {
 public:
  explicit Session(const CommandLine& line);

  /// Loads a glTF file, and reports its warnings on standard error.
  [[nodiscard]] RiggedModel load(const std::string& file, Images images) const;

  [[nodiscard]] Context& context();
  /// For a program that makes its own device. `finish` counts what their `log` is given.
  [[nodiscard]] const ContextOptions& options() const noexcept { return options_; }
  /// For such a program too: the trace that `--trace` asks for, or null. Its owner finishes it.
  [[nodiscard]] std::unique_ptr<Trace> trace(Context& context) const;
  [[nodiscard]] bool names_a_device() const noexcept { return !options_.device.empty(); }

  /// Finishes the trace, closes the device, and throws if the validation layers have reported anything.
  void finish();

 private:
  ContextOptions options_;
  std::string reachable_folder_;
  std::optional<std::string> trace_file_;
  std::atomic<std::uint64_t> messages_ = 0;
  std::unique_ptr<Context> context_;
  std::unique_ptr<Trace> trace_;
};

}  // namespace throng::apps
