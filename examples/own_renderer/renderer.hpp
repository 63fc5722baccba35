#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "scene.hpp"
#include "target.hpp"

/// Draws the scene in command buffers of its own, with two frames in flight.
class Renderer {
 public:
  Renderer(Device& device, const Scene& scene, const std::filesystem::path& shader_folder);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  void draw(throng::Context& gpu, Scene& scene);
  /// Waits for the last frame, and writes its pictures.
  void save(const std::filesystem::path& folder) const;

 private:
  void record(VkCommandBuffer commands, throng::Context& gpu, const Scene& scene, const throng::RenderBatch& confetti);
  void submit(VkCommandBuffer commands, throng::VulkanPoint ready, throng::VulkanPoint done);
  [[nodiscard]] VkResult wait_for(std::uint64_t frame) const;

  Device& device_;
  Target target_;
  HostBuffer indices_;
  VkPipelineLayout layout_;
  VkPipeline dancer_pipeline_;
  VkPipeline confetti_pipeline_;
  std::array<VkCommandBuffer, 2> commands_{};
  VkSemaphore timeline_;  // Counts the frames that have been drawn.
  std::uint64_t frames_ = 0;
  std::vector<throng::Use> uses_;
};
