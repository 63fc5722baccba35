#pragma once

#include <vector>

#include <imgui.h>

#include "view/window/window.hpp"

namespace throng::apps {

/// Hands a window's events to ImGui, in order. ImGui looks at the keys and the mouse once a frame, so a whole click or
/// keystroke that falls inside a slow frame would be lost. Here, an event that would hide an earlier one waits for the
/// next frame. Keys have GLFW's numbers.
class Input {
 public:
  Input(const Window& window, ImGuiIO& io);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// Collects the window's events, and returns whether any is waiting. If none is, it first sleeps until one comes or
  /// for `patience` seconds.
  bool poll(double patience);
  /// Gives ImGui one frame's events.
  void feed();

 private:
  struct Event {
    enum class Kind { move, button, wheel, key, letter };

    Kind kind = Kind::move;
    int code = 0;
    bool down = false;
    ImVec2 at;
  };

  static void add(GLFWwindow* window, const Event& event);
  void apply(const Event& event);

  GLFWwindow* window_;
  ImGuiIO& io_;
  std::vector<Event> events_;
};

}  // namespace throng::apps
