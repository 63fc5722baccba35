#include "view/window/input.hpp"

#include <algorithm>
#include <utility>

#include <GLFW/glfw3.h>

namespace throng::apps {
namespace {

constexpr std::pair<ImGuiKey, int> editing_keys[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                                     {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                                     {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                                     {ImGuiKey_Home, GLFW_KEY_HOME},
                                                     {ImGuiKey_End, GLFW_KEY_END},
                                                     {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                                     {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                                     {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                                     {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                                     {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                                     {ImGuiKey_A, GLFW_KEY_A},
                                                     {ImGuiKey_C, GLFW_KEY_C},
                                                     {ImGuiKey_V, GLFW_KEY_V},
                                                     {ImGuiKey_X, GLFW_KEY_X},
                                                     {ImGuiKey_Y, GLFW_KEY_Y},
                                                     {ImGuiKey_Z, GLFW_KEY_Z}};

/// The cursor comes in the window's units, which on some displays are not pixels.
ImVec2 in_pixels(GLFWwindow* window, double x, double y) {
  int units = 0;
  int pixels = 0;
  glfwGetWindowSize(window, &units, nullptr);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  const double ratio = units > 0 ? static_cast<double>(pixels) / units : 1.0;
  return {static_cast<float>(x * ratio), static_cast<float>(y * ratio)};
}

}  // namespace

Input::Input(const Window& window, ImGuiIO& io) : window_(window.handle()), io_(io) {
  for (const auto& [key, code] : editing_keys) io.KeyMap[key] = code;
  io.GetClipboardTextFn = [](void*) { return glfwGetClipboardString(nullptr); };
  io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };
  double cursor_x = 0;
  double cursor_y = 0;
  glfwGetCursorPos(window_, &cursor_x, &cursor_y);
  io.MousePos = in_pixels(window_, cursor_x, cursor_y);

  using enum Event::Kind;
  glfwSetWindowUserPointer(window_, this);
  glfwSetCursorPosCallback(
      window_, [](GLFWwindow* from, double x, double y) { add(from, {.kind = move, .at = in_pixels(from, x, y)}); });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* from, int code, int action, int) {
    if (code < ImGuiMouseButton_COUNT) add(from, {.kind = button, .code = code, .down = action == GLFW_PRESS});
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* from, double x, double y) {
    add(from, {.kind = wheel, .at = {static_cast<float>(x), static_cast<float>(y)}});
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* from, int code, int, int action, int) {
    if (code >= 0 && action != GLFW_REPEAT) add(from, {.kind = key, .code = code, .down = action == GLFW_PRESS});
  });
  glfwSetCharCallback(
      window_, [](GLFWwindow* from, unsigned code) { add(from, {.kind = letter, .code = static_cast<int>(code)}); });
}

Input::~Input() { glfwSetWindowUserPointer(window_, nullptr); }

void Input::add(GLFWwindow* window, const Event& event) {
  if (auto* input = static_cast<Input*>(glfwGetWindowUserPointer(window))) input->events_.push_back(event);
}

bool Input::poll(double patience) {
  if (events_.empty() && patience > 0) {
    glfwWaitEventsTimeout(patience);
  } else {
    glfwPollEvents();
  }
  return !events_.empty();
}

void Input::feed() {
  // A frame takes moves and turns of the wheel, or one change of a button, or one of a key with the letters it typed.
  using enum Event::Kind;
  const auto may_follow = [](Event::Kind first, Event::Kind later) {
    if (later == move || later == wheel) return first == move || first == wheel;
    return later == letter && (first == key || first == letter);
  };
  auto next = events_.begin();
  for (; next != events_.end() && (next == events_.begin() || may_follow(events_[0].kind, next->kind)); ++next) {
    apply(*next);
  }
  events_.erase(events_.begin(), next);
  io_.KeyCtrl = io_.KeysDown[GLFW_KEY_LEFT_CONTROL] || io_.KeysDown[GLFW_KEY_RIGHT_CONTROL];
  io_.KeyShift = io_.KeysDown[GLFW_KEY_LEFT_SHIFT] || io_.KeysDown[GLFW_KEY_RIGHT_SHIFT];
  io_.KeyAlt = io_.KeysDown[GLFW_KEY_LEFT_ALT] || io_.KeysDown[GLFW_KEY_RIGHT_ALT];
}

void Input::apply(const Event& event) {
  switch (event.kind) {
    case Event::Kind::move:
      io_.MousePos = event.at;
      break;
    case Event::Kind::button:
      io_.MouseDown[event.code] = event.down;
      break;
    case Event::Kind::wheel:
      io_.MouseWheelH += event.at.x;
      io_.MouseWheel += event.at.y;
      break;
    case Event::Kind::key:
      io_.KeysDown[event.code] = event.down;
      break;
    case Event::Kind::letter:
      io_.AddInputCharacter(static_cast<unsigned>(event.code));
      break;
  }
}

}  // namespace throng::apps
