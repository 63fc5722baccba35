// Throng inside a plain Vulkan program, which has its own device, command buffers and pipelines. It draws half a second
// of a crowd and of particles, and writes the last frame's colours and motion vectors.
//
//   own_renderer FOLDER [--validate]
//
// device.cpp makes the device that Throng adopts, and renderer.cpp hands frames over. docs/interop.md is the guide.
#include <iostream>
#include <string_view>

#include <throng/gpu/context.hpp>

#include "renderer.hpp"

namespace {

void run(const std::filesystem::path& shaders, const std::filesystem::path& out, std::atomic<int>* messages) {
  Device device(messages);
  throng::Context gpu({.adopt = &device.shared(), .log = [](std::string_view text) { std::cerr << text << '\n'; }});
  Scene scene(gpu);
  Renderer renderer(device, scene, shaders);
  for (int frame = 0; frame < 30; ++frame) {
    gpu.begin_frame();
    scene.step();
    renderer.draw(gpu, scene);
    gpu.end_frame();
  }
  renderer.save(out);
  std::cout << "Drew " << (out / "colour.ppm").string() << " and motion.pfm on " << gpu.device().name
            << ", reading back " << gpu.statistics().bytes_read_back << " bytes of Throng's data\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const bool validate = argc == 3 && std::string_view(argv[2]) == "--validate";
  if ((argc != 2 && !validate) || argv[1][0] == '-') {
    std::cerr << "usage: own_renderer FOLDER [--validate]\n";
    return 2;
  }
  std::atomic<int> messages = 0;
  run(std::filesystem::path(argv[0]).parent_path(), argv[1], validate ? &messages : nullptr);
  return messages == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
