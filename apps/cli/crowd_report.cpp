#include "cli/crowd_report.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "cli/json_writer.hpp"
#include "cli/output.hpp"

namespace throng::apps {
namespace {

void write_picture(JsonWriter& json, const CrowdCommand& command, const PictureReport& picture) {
  json.key("file").text(*command.out);
  json.key("width").number(command.size.width);
  json.key("height").number(command.size.height);
  json.key("visible").number(picture.drawn.characters);
  json.key("triangles").number(picture.drawn.triangles);
  json.key("draw_ms").number(static_cast<float>(picture.draw_milliseconds));
  json.key("camera").object([&] {
    json.key("eye").numbers({glm::value_ptr(picture.camera.eye), 3});
    json.key("target").numbers({glm::value_ptr(picture.camera.target), 3});
    json.key("field_of_view").number(picture.camera.field_of_view);
  });
}

void write_crowd(JsonWriter& json, const CrowdCommand& command, const CrowdReport& report) {
  json.key("device").text(report.device.name);
  json.key("model").text(report.rig.name());
  json.key("count").number(command.count);
  json.key("frames").number(command.frames);
  json.key("clips").array([&] {
    for (const std::uint32_t clip : report.clips) json.number(clip);
  });
  json.key("gpu_bytes").number(report.gpu_bytes);
  json.key("setup_ms").number(static_cast<float>(report.timings.setup));
  json.key("pose_ms").number(static_cast<float>(report.timings.pose));
  json.key("host_ms").number(static_cast<float>(report.timings.host));
  json.key("frame_ms").number(static_cast<float>(report.timings.frame));
  if (report.picture) json.key("picture").object([&] { write_picture(json, command, *report.picture); });
}

std::string clip_names(const CrowdReport& report) {
  std::string names;
  for (const std::uint32_t clip : report.clips) {
    const std::string& name = report.rig.clips()[clip].name;
    names += (names.empty() ? "" : ", ") + (name.empty() ? std::to_string(clip) : name);
  }
  return names.empty() ? "none" : names;
}

void print_crowd(const CrowdCommand& command, const CrowdReport& report) {
  const auto line = [](std::string_view label, std::string_view text) {
    write_output(fmt::format("{:9}{}\n", label, printable(text)));
  };
  const CrowdTimings& timings = report.timings;
  line("device", fmt::format("{}, {}", report.device.name, report.device.driver));
  line("model",
       fmt::format("{}: {} nodes, {} vertices", report.rig.name(), report.rig.node_count(), report.rig.vertex_count()));
  line("clips", clip_names(report));
  line("crowd", fmt::format("{} in {} of device memory, set up in {:.1f} ms", command.count,
                            byte_count(report.gpu_bytes), timings.setup));
  line("frame", fmt::format("{:.3f} ms, the median of {}", timings.frame, command.frames));
  line("  pose", fmt::format("{:.3f} ms on the device", timings.pose));
  line("  host", fmt::format("{:.3f} ms to record and submit", timings.host));
  if (!report.picture) return;
  line("draw", fmt::format("{:.3f} ms on the device: {} in view, {} triangles", report.picture->draw_milliseconds,
                           report.picture->drawn.characters, report.picture->drawn.triangles));
  line("picture", fmt::format("{}, {}x{}", *command.out, command.size.width, command.size.height));
}

}  // namespace

void print_report(const CrowdCommand& command, const CrowdReport& report) {
  if (!command.json) return print_crowd(command, report);
  JsonWriter json;
  json.document([&] { write_crowd(json, command, report); });
}

}  // namespace throng::apps
