#include "view/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "throng/core/error.hpp"

namespace throng::apps {
namespace {

const char* last_glfw_error() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return reason != nullptr ? reason : "no reason was given";
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_TRUE) return;
  throw Error(ErrorCode::unsupported,
              fmt::format("there is no display to open a window on ({}); `throng crowd --out crowd.png` needs none",
                          last_glfw_error()));
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(const std::string& title, VkExtent2D size) : window_(nullptr, glfwDestroyWindow) {
  if (std::uint32_t count = 0; glfwGetRequiredInstanceExtensions(&count) == nullptr) {
    throw Error(ErrorCode::unsupported,
                "there is no Vulkan driver that can draw to a window; install the GPU's, or mesa-vulkan-drivers");
  }
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_.reset(
      glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), title.c_str(), nullptr, nullptr));
  if (!window_) throw Error(ErrorCode::unsupported, fmt::format("cannot open a window: {}", last_glfw_error()));
}

bool Window::is_closing() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }

void Window::close() { glfwSetWindowShouldClose(handle(), GLFW_TRUE); }

VkExtent2D Window::size() const {
  int width = 0;
  int height = 0;
  if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE) glfwGetFramebufferSize(handle(), &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

float Window::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

}  // namespace throng::apps
