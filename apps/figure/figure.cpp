#include "figure/figure.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>

#include "figure/anatomy.hpp"

namespace throng::apps {
namespace {

void add_skeleton(Model& model) {
  using namespace figure;
  Skin bound{.name = "Skeleton"};
  for (const Side side : {Side::left, Side::right}) {
    for (std::uint32_t index = side == Side::left ? hips : upper_arm; index < bones.size(); ++index) {
      const Bone& bone = bones[index];
      Node node{.name = std::string(bone.name), .rest = {.translation = bone.place}};
      if (index >= upper_arm) node.name.insert(0, side == Side::left ? "Left" : "Right");
      if (index != hips) {
        node.parent = on(side, bone.parent);
        node.rest.translation = on(side, bone.place - bones[bone.parent].place);
      }
      bound.joints.push_back(static_cast<std::uint32_t>(model.nodes.size()));
      bound.inverse_bind_matrices.push_back(glm::translate(glm::mat4(1.0f), -on(side, bone.place)));
      model.nodes.push_back(std::move(node));
    }
  }
  model.skins.push_back(std::move(bound));
}

std::vector<glm::vec3> from_hex(std::initializer_list<std::uint32_t> codes) {
  std::vector<glm::vec3> colours;
  for (const std::uint32_t code : codes) {
    colours.push_back(glm::convertSRGBToLinear(glm::vec3(code >> 16, code >> 8 & 0xFF, code & 0xFF) / 255.0f));
  }
  return colours;
}

}  // namespace

Model make_figure() {
  Model model{.name = "figure",
              .meshes = {figure::make_body()},
              .images = {figure::paint_texture()},
              .clips = figure::make_moves()};
  add_skeleton(model);
  model.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
  for (const char* name : {"Skin", "Hair", "Shirt", "Trousers", "Shoes"})
    model.materials.push_back({.name = name, .base_colour_image = 0});
  return model;
}

std::vector<std::vector<glm::vec3>> figure_palettes() {
  return {
      from_hex({0xD9A07A, 0xEDBF9F, 0xC28558, 0x99623F, 0x70452C, 0xE3AE88}),
      from_hex({0x3D2618, 0x1E1A1A, 0x63391F, 0x2A1E18, 0xC79A4E, 0x92401C, 0xB5B2AE}),
      from_hex({0xE04328, 0xF0A81E, 0x16928C, 0xEDE6D6, 0x2563AE, 0xE8722A, 0xC92F45, 0x62B5C9, 0x1B7470, 0xF2C64B}),
      from_hex({0x27385A, 0x30323B, 0x3F5C86, 0xA8916B, 0x23404A, 0x5A4034}),
      from_hex({0xEEEAE2, 0x2A2624, 0x6E4226, 0xEEEAE2})};
}

}  // namespace throng::apps
