#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "throng/gpu/context.hpp"
#include "throng/model/model.hpp"

namespace throng::apps {

/// The device of one run of the program, opened only if a command asks for it.
class Session {
 public:
  Session(std::string device, bool validate);

  [[nodiscard]] Context& context();
  [[nodiscard]] bool names_a_device() const noexcept { return !options_.device.empty(); }

  /// Closes the device, and throws if the validation layers have reported anything.
  void finish();

 private:
  ContextOptions options_;
  std::atomic<std::uint64_t> messages_ = 0;
  std::unique_ptr<Context> context_;
};

enum class Images { skip, decode };

/// Loads a glTF file, and reports its warnings on standard error.
[[nodiscard]] Model load_model(const std::string& file, Images images);

}  // namespace throng::apps
