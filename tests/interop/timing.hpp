#pragma once

#include <fstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "throng/gpu/vulkan.hpp"

#include "interop/coins.hpp"
#include "support/fault_driver.hpp"

namespace throng::test {

using ::testing::ElementsAre;
using ::testing::Pair;

/// A dispatch's cost grows with its number of workgroups.
inline Pipeline spinning_pipeline(Context& gpu) {
  const char* const text = R"(#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Word { uint value; };
layout(push_constant) uniform Push { Word word; };
void main() {
  uint x = gl_GlobalInvocationID.x;
  for (uint i = 0u; i < 100u; ++i) x = (x ^ x >> 7) * 2654435761u + i;
  if (x == 0u) word.value = x;
})";
  return {gpu, {.name = "spin", .spirv = shader_compiler(gpu).compile({.text = text})}};
}

class Timing : public ::testing::Test {
 protected:
  explicit Timing(const ContextOptions& options = for_tests()) : gpu(options) {}

  void spin(std::string_view label, std::uint32_t groups = 1) {
    const DeviceAddress address = word.address();
    pipeline.dispatch(
        {.groups = groups, .push = bytes_of(address), .uses = std::array{word.use(Access::write)}, .label = label});
  }

  void frame(FunctionRef<void()> record) {
    gpu.begin_frame();
    record();
    gpu.end_frame();
  }

  std::vector<std::pair<std::string_view, std::uint32_t>> counts() const {
    std::vector<std::pair<std::string_view, std::uint32_t>> all;
    for (const PassTime& pass : gpu.pass_times()) all.emplace_back(pass.label, pass.count);
    return all;
  }

  /// The spans of one category, from a strict parser.
  std::vector<nlohmann::json> spans(std::string_view category) const {
    const nlohmann::json events = nlohmann::json::parse(std::ifstream(file))["traceEvents"];
    std::vector<nlohmann::json> found;
    for (const nlohmann::json& event : events) {
      if (event["ph"] == "X" && event["cat"] == category) found.push_back(event);
    }
    return found;
  }

  std::vector<std::string> names_of(std::string_view category) const {
    std::vector<std::string> names;
    for (const nlohmann::json& span : spans(category)) names.push_back(span["name"]);
    return names;
  }

  static double begin_of(const nlohmann::json& span) { return span["ts"]; }
  static double end_of(const nlohmann::json& span) { return begin_of(span) + span["dur"].get<double>(); }

  ScratchFolder folder;
  std::filesystem::path file = folder.path() / "trace.json";
  Context gpu;
  Buffer word{gpu, {.size = 4}};
  Pipeline pipeline = spinning_pipeline(gpu);
};

struct WithDriver {
  FaultDriver driver;
};

class HeldTiming : protected WithDriver, public Timing {
 protected:
  HeldTiming() : Timing(driver.options()) {}
};

}  // namespace throng::test
