#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include <throng/gpu/vulkan.hpp>

/// Throws unless `result` is a success.
void check(VkResult result);

/// Memory that the CPU can reach.
struct HostBuffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void* data = nullptr;
};

/// Makes the instance, device and queue for Throng to adopt, and owns the objects made on them. It does not call
/// `make_vulkan_device`, because it shows what an engine adds to the set-up that it has already.
class Device {
 public:
  /// With `messages`, the validation layers check everything, synchronisation too, and count their complaints there.
  explicit Device(std::atomic<int>* messages);

  /// What Throng adopts.
  [[nodiscard]] const throng::VulkanDevice& shared() const { return shared_; }
  [[nodiscard]] VkDevice handle() const { return shared_.handles.device; }

  void submit(const VkSubmitInfo& info);

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle made = VK_NULL_HANDLE;
    check(create(handle(), &info, nullptr, &made));
    at_exit([device = handle(), destroy, made] { destroy(device, made, nullptr); });
    return made;
  }
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);
  HostBuffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
  void at_exit(std::function<void()> call) { cleanup_.calls.push_back(std::move(call)); }

 private:
  /// Makes its calls in reverse, also when a constructor fails half way.
  struct Cleanup {
    ~Cleanup() {
      for (; !calls.empty(); calls.pop_back()) calls.back()();
    }
    std::vector<std::function<void()>> calls;
  };

  void make_instance(std::atomic<int>* messages);
  void choose_physical_device();
  void make_device();

  throng::VulkanDevice shared_;
  std::mutex queue_mutex_;
  Cleanup cleanup_;
};
