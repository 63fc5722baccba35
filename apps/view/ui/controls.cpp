#include "view/ui/controls.hpp"

#include <algorithm>
#include <utility>

#include <imgui.h>

#include "inspect/widgets.hpp"

namespace throng::apps {
namespace {

constexpr ImGuiSliderFlags logarithmic = ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp;

/// Starts a line with `name`, and leaves the rest of it to the next item.
void name_item(const char* name) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name);
  ImGui::SameLine(6.2f * ImGui::GetFontSize());
  ImGui::SetNextItemWidth(-1);
}

void choose_clip(const char* name, const char* no_clip, const Rig& rig, std::optional<std::uint32_t>& chosen) {
  const auto label = [&](std::uint32_t clip) {
    return rig.clips()[clip].name.empty() ? Label("Clip {}", clip) : Label("{}", rig.clips()[clip].name);
  };
  name_item(name);
  if (!ImGui::BeginCombo(Label("##{}", name), chosen ? label(*chosen) : Label("{}", no_clip),
                         ImGuiComboFlags_HeightLarge)) {
    return;
  }
  if (ImGui::Selectable(no_clip, !chosen)) chosen.reset();
  for (std::uint32_t clip = 0; clip < rig.clips().size(); ++clip) {
    ImGui::PushID(static_cast<int>(clip));
    if (ImGui::Selectable(label(clip), chosen == clip)) chosen = clip;
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void draw_camera(const Status& status, Actions& actions) {
  heading("CAMERA");
  constexpr std::pair<const char*, const char*> help[] = {{"Orbit", "Drag"},
                                                          {"Pan", "Right drag"},
                                                          {"Zoom", "Wheel"},
                                                          {"Pick", "Click"},
                                                          {"Pause; step", "Space; period"},
                                                          {"Reset; close up", "R; C"},
                                                          {"Hide panels; quit", "H; Q"}};
  const ImVec2 half((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0);
  if (ImGui::Button("Reset", half)) actions.reset_camera = true;
  ImGui::SameLine();
  ImGui::BeginDisabled(!status.picked);
  if (ImGui::Button("Close up", half)) actions.focus = true;
  ImGui::EndDisabled();
  ImGui::TextUnformatted(status.picked ? Label("Picked #{}", *status.picked) : Label("Nobody is picked"));
  heading("MOUSE AND KEYS");
  for (const auto& [action, how] : help) {
    ImGui::TextUnformatted(action);
    right_aligned_text(how);
  }
}

}  // namespace

void Controls::read_keys(Actions& actions) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || io.KeyCtrl || io.KeyAlt) return;
  // By the letter and not by the key's place, so that they are the same on any layout of keyboard.
  for (const ImWchar letter : io.InputQueueCharacters) {
    const auto is = [&](char wanted) { return letter == wanted || (wanted >= 'a' && letter == wanted - 'a' + 'A'); };
    settings_.paused = (settings_.paused != is(' ')) || is('.');
    settings_.skeletons ^= is('s');
    settings_.motion ^= is('m');
    settings_.decorations ^= is('d');
    settings_.panels ^= is('h');
    actions.step |= is('.');
    actions.focus |= is('c');
    actions.reset_camera |= is('r');
    actions.quit |= is('q');
  }
}

void Controls::draw(const Status& status, Actions& actions) {
  ImGui::TextWrapped("%s", status.rig.name().c_str());
  coloured_text(ImGui::GetColorU32(ImGuiCol_TextDisabled), status.device.c_str());
  draw_crowd(status);
  draw_time(status, actions);
  draw_overlays();
  draw_camera(status, actions);
}

void Controls::draw_crowd(const Status& status) {
  heading("CROWD");
  const std::uint32_t least = 1;
  const std::uint32_t most = std::max(settings_.count, 1'000'000U);
  if (!counting_) count_ = settings_.count;
  name_item("Characters");
  ImGui::SliderScalar("##count", ImGuiDataType_U32, &count_, &least, &most, nullptr, logarithmic);
  counting_ = ImGui::IsItemActive();
  if (!counting_) settings_.count = count_;
  if (!status.error.empty()) coloured_text(error_colour, status.error.c_str());

  ClipChoice& choice = settings_.clips;
  ImGui::BeginDisabled(status.rig.clips().empty());
  choose_clip("Clip", "Mixed", status.rig, choice.clip);
  choose_clip("Second clip", "None", status.rig, choice.second_clip);
  ImGui::BeginDisabled(!choice.second_clip);
  name_item("Blend");
  ImGui::SliderFloat("##blend", &choice.blend, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  ImGui::EndDisabled();
  ImGui::EndDisabled();
}

void Controls::draw_time(const Status& status, Actions& actions) {
  heading("TIME");
  name_item("Speed");
  ImGui::SliderFloat("##speed", &settings_.speed, 0.05f, 20, "%.2f", logarithmic);
  const ImVec2 half((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0);
  if (ImGui::Button(settings_.paused ? "Resume###pause" : "Pause###pause", half)) settings_.paused = !settings_.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step", half)) settings_.paused = actions.step = true;
  ImGui::Text("Clock %.3f s", status.seconds);
}

void Controls::draw_overlays() {
  heading("SHOW");
  const auto toggle = [](const char* name, const char* key, bool& on) {
    ImGui::Checkbox(name, &on);
    right_aligned_text(key);
  };
  toggle("Skeletons", "S", settings_.skeletons);
  toggle("Motion vectors", "M", settings_.motion);
  toggle("Decorations", "D", settings_.decorations);
}

}  // namespace throng::apps
