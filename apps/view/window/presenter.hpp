#pragma once

#include <array>
#include <optional>

#include <imgui.h>

#include "render/device/canvas.hpp"
#include "view/window/swapchain.hpp"

namespace throng::apps {

/// Puts a canvas on the window, with the panels over it. It submits commands of its own to the queue that the context
/// uses, whose order is all that they need: they read the canvas, and none of the context's memory.
class Presenter {
 public:
  /// Uploads the fonts of the current ImGui context.
  Presenter(const WindowDevice& owner, const Device& device);
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  ~Presenter();

  /// Follows the window's size, holds the CPU to two frames ahead, and returns the size to lay the next frame out for.
  [[nodiscard]] VkExtent2D begin_frame(VkExtent2D window_size);
  /// Call it after the context's `end_frame`. The canvas, which has the owner's `canvas_format`, and the
  /// panels must cover the whole frame between them.
  void show(const Canvas& canvas, VkOffset2D at, ImDrawData& panels);
  /// Blocks until no canvas is being read.
  void drain() const noexcept;

 private:
  struct Frame {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkFence> finished;
    Owned<VkSemaphore> acquired;
  };

  void make_frames();
  void start_imgui();
  void submit(const Frame& frame, const Swapchain::Picture* picture) const;

  const WindowDevice& owner_;
  const Device& device_;
  Owned<VkRenderPass> pass_;
  Owned<VkDescriptorPool> descriptors_;
  Owned<VkCommandPool> pool_;
  std::array<Frame, 2> frames_;
  std::size_t next_ = 0;
  VkExtent2D window_size_{};
  std::optional<Swapchain> swapchain_;
};

}  // namespace throng::apps
