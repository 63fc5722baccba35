#include "throng/anim/pose.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "throng/anim/skinner.hpp"
#include "throng/scene/scene.hpp"

#include "cli/commands.hpp"
#include "cli/json_writer.hpp"
#include "cli/output.hpp"
#include "cli/session.hpp"

namespace throng::apps {
namespace {

/// Holds the clip still at the file's own sampler time.
Layer layer_for(const PoseCommand& command, const Rig& rig) {
  if (!command.clip && (!command.time || rig.clips().empty())) return {};
  const std::uint32_t clip = command.clip ? parse_clip(rig, *command.clip) : 0;
  return {
      .clip = clip, .time = command.time.value_or(0) - rig.clips()[clip].start, .playing = false, .wrap = Wrap::clamp};
}

Pose pose_on_gpu(Context& context, const Rig& rig, const Layer& layer) {
  Crowd crowd(context);
  return crowd.read_pose_now(crowd.spawn(crowd.add_rig(rig), glm::mat4(1.0f), {layer}));
}

Pose pose_as_entities(Context& context, const Model& model, const Rig& rig, const Layer& layer) {
  World world(context);
  Crowd crowd(context);
  Scene scene(world, crowd);
  const Entity root = scene.instantiate(model, {crowd.add_rig(rig)});
  world.sync();
  const Character character = world.get<Character>(root);
  crowd.set_layer(character, 0, layer);
  scene.update(on_gpu);

  Skinner skinner(crowd, character.rig);
  skinner.skin({&character, 1});
  Pose pose{.vertices = skinner.read_now(0)};
  for (const Entity node : world.get<Joints>(root).entities) {
    pose.nodes.emplace_back(world.get<WorldTransform>(node).matrix);
  }
  return pose;
}

std::span<const glm::vec3> positions_of(const Pose& pose, const Part& part) {
  return std::span(pose.vertices.positions).subspan(part.first_vertex, part.vertex_count);
}

void write_nodes(JsonWriter& json, const Model& model, const Pose& pose) {
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    if (!model.nodes[node].in_scene) continue;
    json.object([&] {
      json.key("node").number(node);
      json.key("name").text(model.nodes[node].name);
      json.key("world").numbers({glm::value_ptr(pose.nodes[node]), 16});
    });
  }
}

void write_meshes(JsonWriter& json, std::span<const Part> parts, const Pose& pose) {
  for (const Part& part : parts) {
    json.object([&] {
      json.key("node").number(part.node);
      json.key("primitive").number(part.primitive);
      json.key("positions").array([&] {
        for (const glm::vec3& position : positions_of(pose, part)) json.numbers({glm::value_ptr(position), 3});
      });
    });
  }
}

void print_pose(const Model& model, std::span<const Part> parts, const Pose& pose) {
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    if (!model.nodes[node].in_scene) continue;
    write_output(fmt::format("node {} \"{}\"\n", node, printable(model.nodes[node].name)));
    const glm::mat4& world = pose.nodes[node];
    for (int row = 0; row < 3; ++row) {
      write_output(fmt::format("{:14.6f} {:14.6f} {:14.6f} {:14.6f}\n", world[0][row], world[1][row], world[2][row],
                               world[3][row]));
    }
  }
  for (const Part& part : parts) {
    write_output(fmt::format("node {}, primitive {}: {} vertices\n", part.node, part.primitive, part.vertex_count));
    for (const glm::vec3& at : positions_of(pose, part))
      write_output(fmt::format("{:14.6f} {:14.6f} {:14.6f}\n", at.x, at.y, at.z));
  }
}

}  // namespace

void run(const PoseCommand& command, Session& session) {
  const RiggedModel loaded = session.load(command.file, Images::skip);
  const Model& model = loaded.model;
  const Rig& rig = loaded.rig;
  const Layer layer = layer_for(command, rig);
  const Pose pose = command.cpu        ? evaluate_pose(rig, {&layer, 1})
                    : command.entities ? pose_as_entities(session.context(), model, rig, layer)
                                       : pose_on_gpu(session.context(), rig, layer);

  std::vector<Part> parts;
  std::ranges::copy_if(rig.parts(), std::back_inserter(parts),
                       [&](const Part& part) { return command.vertices && model.nodes[part.node].in_scene; });
  if (!command.json) return print_pose(model, parts, pose);
  JsonWriter json;
  json.document([&] {
    json.key("nodes").array([&] { write_nodes(json, model, pose); });
    if (command.vertices) json.key("meshes").array([&] { write_meshes(json, parts, pose); });
  });
}

}  // namespace throng::apps
