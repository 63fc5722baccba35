#pragma once

#include <memory>
#include <span>
#include <vector>

#include "throng/gpu/context.hpp"
#include "throng/gpu/vulkan.hpp"

#include "support/fault_driver.hpp"

namespace throng::test {

/// Stands in for an engine that has its own device, queue and timeline, which it uses through the system's loader,
/// validated as `for_tests` says. A context that adopts them calls Vulkan through `driver`.
class Application {
 public:
  Application();
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  /// For a context that adopts `device`.
  [[nodiscard]] ContextOptions options() const;

  /// Submits one workgroup of a shader of the application's own. It waits for `ready`, and signals `next_point()`.
  void run(std::span<const std::uint32_t> spirv, std::span<const std::byte> push, VulkanPoint ready);
  [[nodiscard]] VulkanPoint next_point() const { return {timeline_, signalled_ + 1}; }
  /// Signals `next_point()` from the CPU.
  void signal();
  /// Waits for all that `run` submitted.
  void wait() const;

  FaultDriver driver;
  VulkanDevice device;

 private:
  std::shared_ptr<const VulkanDevice> owner_;
  VkSemaphore timeline_ = VK_NULL_HANDLE;
  std::uint64_t signalled_ = 0;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  std::vector<VkPipeline> pipelines_;
};

}  // namespace throng::test
