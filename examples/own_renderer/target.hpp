#pragma once

#include <array>
#include <filesystem>

#include "device.hpp"

/// The two images that a frame draws to, colour and motion, and their copies for the CPU.
class Target {
 public:
  static constexpr VkExtent2D size{960, 540};

  explicit Target(Device& device);

  [[nodiscard]] VkRenderPass render_pass() const { return render_pass_; }
  void begin(VkCommandBuffer commands) const;
  /// Ends the render pass and copies both images.
  void end(VkCommandBuffer commands) const;
  /// Once the commands have finished, writes colour.ppm and motion.pfm.
  void save(const std::filesystem::path& folder) const;

 private:
  struct Layer {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    HostBuffer copy;
  };

  static Layer make_layer(Device& device, VkFormat format, VkDeviceSize pixel_bytes);

  std::array<Layer, 2> layers_;
  VkRenderPass render_pass_;
  VkFramebuffer framebuffer_;
};
