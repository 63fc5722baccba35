#include "support/gpu.hpp"

#include <cstdlib>

namespace throng::test {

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

}  // namespace throng::test
