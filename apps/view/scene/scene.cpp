#include "view/scene/scene.hpp"

#include <vector>

#include "figure/figure.hpp"
#include "render/geometry/bones.hpp"
#include "stage/clip_chooser.hpp"

namespace throng::apps {

ViewedModel::ViewedModel(const std::optional<std::string>& file, const Session& session)
    : RiggedModel(file ? session.load(*file, Images::decode) : RiggedModel{make_figure()}),
      geometry(build_geometry(model, rig, file ? std::vector<Palette>{light_tints()} : figure_palettes())) {
  add_bones(geometry, model);
}

Scene::Scene(const Device& device, const ViewedModel& viewed, std::uint32_t count, const Target& target)
    : world_(device.context),
      database_(device.context),
      characters_(device.context, world_, viewed.model, viewed.rig, count),
      renderer_(device, characters_.crowd(), characters_.rig(), viewed.geometry, viewed.model.images, target),
      decorations_(device.context, world_, database_, renderer_, target),
      picker_(device.context, database_) {}

void Scene::update(double seconds) {
  characters_.update(seconds);
  if (seconds == 0) return;
  decorations_.update(static_cast<float>(seconds));
  clock_ += seconds;
  last_step_ = seconds;
}

void Scene::draw(const Settings& settings, const Shot& shot, const Target& target) {
  Overlays overlays{.skeletons = settings.skeletons};
  if (settings.motion) overlays.motion_seconds = static_cast<float>(last_step_);
  if (const std::optional<Characters::Member> picked = characters_.picked())
    overlays.highlight = {picked->row, picked->place.position};
  if (settings.decorations) overlays.props = decorations_.props();
  renderer_.draw(shot, target, overlays);
}

void Scene::pick(const Shot& shot, VkExtent2D size, glm::uvec2 pixel) { picker_.ask(renderer_, shot, size, pixel); }

bool Scene::settle_pick() {
  const std::optional<Pick> answer = picker_.take_answer();
  if (!answer) return false;
  characters_.pick(answer->character < 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(answer->character)));
  return true;
}

}  // namespace throng::apps
