#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include <glm/glm.hpp>
#include <gtest/gtest.h>

#include "headers.hpp"

namespace compat {

inline throng::ContextOptions options() {
  // NVIDIA's driver stops loading once it has been unloaded some thirty times, so one context keeps it loaded.
  static const auto keeps_drivers_loaded = throng::Context::try_create();
  const char* device = std::getenv("THRONG_TEST_DEVICE");
  const char* validation = std::getenv("THRONG_TEST_VALIDATION");
  return {.device = device != nullptr ? device : "",
          .cache = {.folder = COMPAT_OUTPUT "/cache"},
          .validation = validation == nullptr || std::string(validation) != "0",
          .log = [](std::string_view message) { ADD_FAILURE() << message; }};
}

/// An empty folder of the running test's own.
inline std::filesystem::path fresh_folder() {
  const std::filesystem::path folder =
      std::filesystem::path(COMPAT_OUTPUT) / "scratch" / testing::UnitTest::GetInstance()->current_test_info()->name();
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  return folder;
}

inline std::string text_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

/// A shader of this folder, as the build compiled it.
inline std::vector<std::uint32_t> spirv_of(const std::string& shader) {
  const std::string bytes = text_of(COMPAT_OUTPUT "/" + shader + ".spv");
  std::vector<std::uint32_t> words(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(words.data()), 4 * words.size());
  return words;
}

template <class Call>
std::optional<throng::ErrorCode> failure_of(Call call) {
  try {
    call();
  } catch (const throng::Error& error) {
    return error.code();
  }
  return std::nullopt;
}

/// Delivers this frame's requests. No frame may be open.
inline void deliver(throng::Context& gpu) {
  gpu.begin_frame();
  gpu.end_frame();
  gpu.wait();
  gpu.begin_frame();
  gpu.end_frame();
}

inline testing::AssertionResult is_at(const glm::vec3& actual, const glm::vec3& expected) {
  if (glm::distance(actual, expected) < 1e-4f) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

}  // namespace compat
