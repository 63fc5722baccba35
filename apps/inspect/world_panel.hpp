#pragma once

#include <map>
#include <vector>

#include "throng/ecs/any_world.hpp"

#include "inspect/live_value.hpp"

namespace throng::apps {

/// Lists a world's archetypes, entities, resources and systems, and edits the entity that the user chooses. It waits
/// for the GPU only to show entities whose rows are ahead there.
class WorldPanel {
 public:
  /// `world` was made with `context`.
  WorldPanel(Context& context, AnyWorld& world) : context_(context), world_(world) {}

  void choose(Entity entity);

  /// Each draws in the current ImGui window, inside a frame of the context, and returns whether the user changed a
  /// value.
  bool draw_entities();
  bool draw_resources();
  void draw_systems() const;

 private:
  /// Returns how many entities the open archetype has.
  std::uint32_t draw_archetypes();
  void draw_members(std::uint32_t count);
  bool draw_component(ComponentId component);
  bool draw_value(LiveValue& value, const ComponentInfo& info, Entity holder, LiveValue::Patch patch);
  void open(std::vector<ComponentId> archetype);

  Context& context_;
  AnyWorld& world_;
  std::vector<ComponentId> archetype_;  // Sorted.
  std::vector<Entity> members_;         // Listed again only when it is seen to be out of date.
  Entity entity_;
  std::map<ComponentId, LiveValue> values_;  // Of that entity.
  std::map<ComponentId, LiveValue> resources_;
};

}  // namespace throng::apps
