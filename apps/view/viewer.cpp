#include "view/viewer.hpp"

#include <algorithm>
#include <utility>

#include "view/ui/theme.hpp"
#include "view/ui/viewport.hpp"

namespace throng::apps {
namespace {

constexpr double step_seconds = 1.0 / 60;
constexpr double longest_step = 0.1;  // A slow device gets slow motion, and not a slide show.

ImGuiContext* make_imgui(float scale) {
  ImGuiContext* imgui = ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  add_font(*io.Fonts, scale);
  ImGui::GetStyle() = viewer_style(scale);
  return imgui;
}

/// Without what the picture does not depend on. So pausing keeps the picture, and with it the last frame's motion.
Settings as_drawn(Settings settings) {
  settings.paused = settings.panels = false;
  settings.speed = 0;
  return settings;
}

}  // namespace

Viewer::Viewer(Window& window, const WindowDevice& owner, Context& context, const ViewedModel& viewed,
               const ViewCommand& command)
    : window_(window),
      context_(context),
      viewed_(viewed),
      scale_(window.scale()),
      imgui_(make_imgui(scale_), ImGui::DestroyContext),
      input_(window, ImGui::GetIO()),
      device_(context),
      canvas_format_(owner.canvas_format()),
      canvas_(std::make_unique<Canvas>(device_, VkExtent2D{1, 1}, canvas_format_)),
      scene_(device_, viewed, command.count, canvas_->target()),
      controls_({.count = command.count, .paused = command.paused}),
      orbit_(Camera{}, {}),
      world_panel_(context, scene_.world()),
      tables_panel_(context, scene_.database()),
      presenter_(owner, device_) {
  fit_canvas(lay_out(window.size(), scale_, true).scene.extent);
  orbit_ = first_orbit();
  statistics_panel_.emplace(context);  // Last, so that it does not count the waits of setting up.
}

void Viewer::run() {
  // Once nothing moves, a few more frames let the panels settle and answers arrive, and then it mostly sleeps.
  constexpr int settling_frames = 8;
  constexpr double nap_seconds = 0.25;
  for (int frames_due = settling_frames; !window_.is_closing();) {
    const bool has_events = input_.poll(frames_due > 0 ? 0 : nap_seconds);
    const VkExtent2D size = window_.size();
    if (size.width == 0 || size.height == 0) {
      input_.feed();
      frames_due = 0;
      continue;
    }
    frame(size);
    frames_due = has_events || !controls_.settings().paused ? settling_frames : std::max(frames_due - 1, 0);
  }
}

void Viewer::frame(VkExtent2D window_size) {
  const VkExtent2D size = presenter_.begin_frame(window_size);
  const Layout layout = lay_out(size, scale_, controls_.settings().panels);
  fit_canvas(layout.scene.extent);
  context_.begin_frame();
  follow_pick();

  const Clock::time_point now = Clock::now();
  const double elapsed = std::chrono::duration<double>(now - std::exchange(last_frame_, now)).count();
  ImGui::GetIO().DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  ImGui::GetIO().DeltaTime = std::max(static_cast<float>(elapsed), 1e-6f);
  input_.feed();
  ImGui::NewFrame();
  Actions actions;
  controls_.read_keys(actions);
  const Gesture gesture = read_gesture(layout.scene, orbit_);
  draw_panels(layout, actions);
  ImGui::Render();

  // Before anything moves, so that it picks from the picture that the user clicked on.
  if (gesture.click) scene_.pick(orbit_.shot(), layout.scene.extent, *gesture.click);
  apply(actions);
  const Settings& settings = controls_.settings();
  const double seconds = settings.paused ? (actions.step ? step_seconds : 0) : std::min(elapsed, longest_step);
  scene_.update(seconds * settings.speed);
  if (seconds > 0 || gesture.moved_camera || drawn_ != as_drawn(settings)) {
    scene_.draw(settings, orbit_.shot(), canvas_->target());
    drawn_ = as_drawn(settings);
  }
  context_.end_frame();
  statistics_panel_->record();
  presenter_.show(*canvas_, layout.scene.offset, *ImGui::GetDrawData());
}

void Viewer::fit_canvas(VkExtent2D size) {
  if (size.width == 0 || size.height == 0 || same_size(size, canvas_->target().size)) return;
  presenter_.drain();
  canvas_ = std::make_unique<Canvas>(device_, size, canvas_format_);
  drawn_.reset();
}

void Viewer::draw_panels(const Layout& layout, Actions& actions) {
  if (controls_.settings().motion) draw_motion_key(layout.scene);
  if (!layout.has_panels) return;
  const std::optional<Characters::Member> picked = scene_.characters().picked();
  begin_panel("controls", layout.controls);
  controls_.draw({.rig = viewed_.rig,
                  .device = context_.device().name,
                  .seconds = scene_.clock(),
                  .picked = picked ? std::optional(picked->entity.index) : std::nullopt,
                  .error = error_},
                 actions);
  ImGui::End();
  begin_panel("inspector", layout.inspector);
  draw_inspector();
  ImGui::End();
  begin_panel("statistics", layout.statistics, ImGuiWindowFlags_NoScrollbar);
  statistics_panel_->draw();
  ImGui::End();
}

void Viewer::draw_inspector() {
  if (!ImGui::BeginTabBar("pages")) return;
  bool edited = false;
  if (ImGui::BeginTabItem("Entities", nullptr,
                          std::exchange(show_entities_, false) ? ImGuiTabItemFlags_SetSelected : 0)) {
    edited = world_panel_.draw_entities();
    ImGui::EndTabItem();
  }
  if (ImGui::BeginTabItem("Systems")) {
    world_panel_.draw_systems();
    edited = world_panel_.draw_resources() || edited;
    ImGui::EndTabItem();
  }
  if (ImGui::BeginTabItem("Tables")) {
    edited = tables_panel_.draw() || edited;
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
  if (edited) drawn_.reset();
}

void Viewer::apply(const Actions& actions) {
  Characters& characters = scene_.characters();
  Settings& settings = controls_.settings();
  characters.play(settings.clips);
  if (settings.count != characters.size()) {
    try {
      characters.resize(settings.count);
      error_.clear();
    } catch (const Error& error) {
      error_ = error.what();
      settings.count = characters.size();
    }
  }
  if (actions.reset_camera) orbit_ = first_orbit();
  if (actions.focus && characters.picked()) orbit_.focus(characters.picked()->place.position);
  if (actions.reset_camera || actions.focus) drawn_.reset();
  if (actions.quit) window_.close();
}

void Viewer::follow_pick() {
  if (!scene_.settle_pick()) return;
  drawn_.reset();
  if (const std::optional<Characters::Member> picked = scene_.characters().picked()) {
    world_panel_.choose(picked->entity);
    show_entities_ = true;
  }
}

Orbit Viewer::first_orbit() {
  const glm::vec2 size(canvas_->target().size.width, canvas_->target().size.height);
  // The tip of the formation, from near enough that joints can be told apart.
  constexpr std::uint32_t most_framed = 16;
  const std::uint32_t count = std::min(scene_.characters().size(), most_framed);
  const Formation& formation = scene_.characters().formation();
  glm::vec3 middle(0, 1, 0);
  formation.for_each_place(count, [&](const Place& place) { middle += place.position / static_cast<float>(count); });
  return Orbit(formation.shot(count, size.x / size.y).camera, middle);
}

}  // namespace throng::apps
