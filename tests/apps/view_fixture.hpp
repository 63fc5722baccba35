#pragma once

#include <functional>
#include <optional>
#include <string>

#include "apps/program.hpp"
#include "apps/view_desktop.hpp"
#include "apps/view_sight.hpp"

namespace throng::test {

/// Uses `throng view` as a person would: by looking at the screen, and with the mouse and the keys.
/// A wait that runs out, or that outlives the viewer, throws and keeps the last screenshot.
class Viewer : public Program {
 protected:
  /// Starts paused, in a window of 1100x760, and waits for its first frame.
  void start(const Words& arguments);
  /// Quits by the keyboard, and expects success and no message.
  void quit();

  /// Takes screenshots until `condition` holds for `screen`.
  void await(const std::string& what, const std::function<bool()>& condition);
  Area await_text(const std::string& text, const Area& area);
  [[nodiscard]] bool shows(const std::string& text, const Area& area) const;
  /// Saves `screen` in the folder `screenshots` beside the test program.
  void keep(const std::string& name) const;

  void press(const std::string& keys) { desktop_->xdotool("key " + keys); }
  void click(glm::ivec2 at) { mouse(at, "click 1"); }
  /// Moves there, and then does what these arguments of xdotool say.
  void mouse(glm::ivec2 at, const std::string& then);
  /// Opens the list that is named `name`, among the controls, and chooses `item`.
  void choose(const std::string& name, const std::string& item);
  /// Types over the number that is `across` pixels into `panel`, on the line of `name`.
  void enter(const Area& panel, const std::string& name, int across, const std::string& number);
  void resize(glm::ivec2 size);

  /// The parts of the window.
  [[nodiscard]] Area controls() const { return {{0, 0}, {236, window.y}}; }
  [[nodiscard]] Area inspector() const { return {{window.x - 340, 0}, window}; }
  [[nodiscard]] Area scene() const { return {{236, 0}, window - glm::ivec2(340, 204)}; }
  [[nodiscard]] Area statistics() const { return {{236, window.y - 204}, {window.x - 340, window.y}}; }

  glm::ivec2 window{1100, 760};
  Image screen;

 private:
  TextFinder finder_;
  std::optional<Desktop> desktop_;
  std::optional<Process> viewer_;
};

}  // namespace throng::test
