#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <vulkan/vulkan_core.h>

struct GLFWwindow;

namespace throng::apps {

/// A window that Vulkan can present to. A program has one at a time.
class Window {
 public:
  /// Throws if there is no display, or no Vulkan that can present.
  Window(const std::string& title, VkExtent2D size);

  [[nodiscard]] GLFWwindow* handle() const noexcept { return window_.get(); }
  [[nodiscard]] bool is_closing() const;
  void close();

  /// In pixels. Zero while it is minimised.
  [[nodiscard]] VkExtent2D size() const;
  /// How much larger than usual the display wants text to be.
  [[nodiscard]] float scale() const;

 private:
  /// Keeps GLFW initialised while it lives.
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
};

}  // namespace throng::apps
