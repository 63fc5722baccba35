#include "support/gpu.hpp"

#include <cstdlib>
#include <optional>

namespace throng::test {
namespace {

/// Ends the context before `main` returns, since the last test may leave work on the device.
class SharedContext : public ::testing::Environment {
 public:
  void TearDown() override { gpu.reset(); }

  std::optional<Context> gpu;
};

auto* const shared = static_cast<SharedContext*>(::testing::AddGlobalTestEnvironment(new SharedContext));

}  // namespace

ContextOptions for_tests(ContextOptions options) {
  // NVIDIA's driver stops loading once it has been unloaded some thirty times, so one context keeps it loaded.
  static const auto keeps_drivers_loaded = Context::try_create();
  if (const char* device = std::getenv("THRONG_TEST_DEVICE")) options.device = device;
  const char* validation = std::getenv("THRONG_TEST_VALIDATION");
  options.validation = validation == nullptr || std::string_view(validation) != "0";
  if (!options.cache.folder) options.cache.folder = THRONG_TEST_CACHE;
  if (!options.log) options.log = [](std::string_view message) { ADD_FAILURE() << message; };
  return options;
}

Context& shared_context() { return shared->gpu ? *shared->gpu : shared->gpu.emplace(for_tests()); }

}  // namespace throng::test
