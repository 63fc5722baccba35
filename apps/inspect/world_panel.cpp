#include "inspect/world_panel.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "inspect/widgets.hpp"

namespace throng::apps {
namespace {

std::vector<ComponentId> sorted(std::vector<ComponentId> components) {
  std::ranges::sort(components);
  return components;
}

std::string title_of(const AnyWorld& world, const ArchetypeInfo& archetype) {
  std::string title;
  for (const ComponentId component : archetype.components)
    title += (title.empty() ? "" : ", ") + world.info(component).name;
  return title.empty() ? "No components" : title;
}

void draw_columns(const AnyWorld& world, const ArchetypeInfo& archetype) {
  ImGui::Indent();
  ImGui::PushTextWrapPos();
  if (archetype.rows_ahead) ImGui::TextDisabled("Born and destroyed on the GPU; the count is old");
  if (!archetype.host_reason.empty()) ImGui::TextDisabled("Changed by the CPU: %s", archetype.host_reason.c_str());
  ImGui::PopTextWrapPos();
  for (const ColumnInfo& column : archetype.columns) {
    ImGui::TextDisabled("%s", world.info(column.component).name.c_str());
    show_side_ahead(column.gpu_bytes, column.gpu_ahead > 0, column.cpu_ahead > 0);
  }
  ImGui::Unindent();
}

}  // namespace

void WorldPanel::choose(Entity entity) {
  entity_ = entity;
  values_.clear();
  if (world_.contains(entity)) open(sorted(world_.components(entity)));
}

void WorldPanel::open(std::vector<ComponentId> archetype) {
  archetype_ = std::move(archetype);
  Filter exactly{.with = archetype_};
  std::ranges::set_difference(sorted(world_.components()), archetype_, std::back_inserter(exactly.without));
  members_ = world_.select(exactly);
}

bool WorldPanel::draw_entities() {
  draw_members(draw_archetypes());
  if (!entity_ || !world_.contains(entity_)) return false;
  heading(Label("ENTITY #{}", entity_.index));
  bool edited = false;
  for (const ComponentId component : world_.components(entity_)) edited = draw_component(component) || edited;
  return edited;
}

std::uint32_t WorldPanel::draw_archetypes() {
  heading("ARCHETYPES");
  std::uint32_t members = 0;
  for (const ArchetypeInfo& archetype : world_.archetypes()) {
    if (archetype.entities == 0 && !archetype.rows_ahead) continue;
    const std::vector<ComponentId> components = sorted(archetype.components);
    if (ImGui::Selectable(title_of(world_, archetype).c_str(), components == archetype_)) {
      open(components);
      choose(members_.empty() ? Entity{} : members_.front());
    }
    right_aligned_text(Label("{}", archetype.entities));
    draw_columns(world_, archetype);
    if (components == archetype_) members = archetype.entities;
  }
  return members;
}

void WorldPanel::draw_members(std::uint32_t count) {
  if (count == 0) return;
  heading("ENTITIES");
  bool stale = members_.size() != count;
  const auto chosen = entity_ ? std::optional(entity_.index) : std::nullopt;
  const auto clicked = choose_number(members_.size(), chosen, [&](std::size_t at) {
    stale = stale || !world_.contains(members_[at]) || sorted(world_.components(members_[at])) != archetype_;
    return members_[at].index;
  });
  if (clicked) choose(members_[*clicked]);
  if (stale) open(archetype_);
}

bool WorldPanel::draw_component(ComponentId component) {
  const ComponentInfo info = world_.info(component);
  ImGui::TextUnformatted(info.name.c_str());
  if (!info.schema) {
    right_aligned_text(info.kind == ComponentKind::tag ? "a tag" : "no declared fields");
    return false;
  }
  LiveValue& value = values_.try_emplace(component, context_, *info.schema).first->second;
  return draw_value(value, info, entity_, [&](std::uint32_t offset, std::span<const std::byte> bytes) {
    world_.patch_bytes(entity_, component, offset, bytes);
  });
}

bool WorldPanel::draw_value(LiveValue& value, const ComponentInfo& info, Entity holder, LiveValue::Patch patch) {
  const auto ask = [&](Reader& reader, std::span<std::byte> target) {
    return reader.request_bytes(world_.values(info.id), holder, {0, info.size}, target);
  };
  ImGui::PushID(info.name.c_str());
  ImGui::Indent();
  const bool edited = value.draw(ask, patch);
  ImGui::Unindent();
  ImGui::PopID();
  return edited;
}

bool WorldPanel::draw_resources() {
  heading("RESOURCES");
  bool edited = false;
  for (const ComponentId component : world_.components()) {
    const ComponentInfo info = world_.info(component);
    if (!info.resource) continue;
    ImGui::TextUnformatted(info.name.c_str());
    show_side_ahead(info.resource->gpu_bytes, info.resource->gpu_ahead > 0, info.resource->cpu_ahead > 0);
    if (!info.schema) continue;
    LiveValue& value = resources_.try_emplace(component, context_, *info.schema).first->second;
    // A resource can only be set whole.
    const auto set = [&](std::uint32_t, std::span<const std::byte>) {
      world_.set_resource_bytes(component, value.bytes());
    };
    edited = draw_value(value, info, AnyValues::resource, set) || edited;
  }
  return edited;
}

void WorldPanel::draw_systems() const {
  heading("SYSTEMS");
  for (const SystemInfo& system : world_.systems()) {
    ImGui::TextUnformatted(system.name.c_str());
    ImGui::SameLine();
    ImGui::TextDisabled("%s%s", system.schedule.c_str(), system.loaded ? "" : " (unloaded)");
    right_aligned_text(system.side == on_gpu ? "on the GPU" : "on the CPU",
                       system.side == on_gpu ? gpu_colour : cpu_colour);
  }
}

}  // namespace throng::apps
