#pragma once

namespace throng::test {

/// Lets the many contexts of one test share a Vulkan instance and device, which take a real GPU about 0.3 s to make.
/// Contexts that go through `entry` all get the first one's, and end neither. With the validation layers each still has
/// its own, since those find leaks when a device ends.
///
/// One exists at a time, and outlives its contexts, which follow each other and ask for the same features.
class LastingDevice {
 public:
  LastingDevice();
  LastingDevice(const LastingDevice&) = delete;
  LastingDevice& operator=(const LastingDevice&) = delete;
  ~LastingDevice();

  /// For `ContextOptions::vulkan_entry`, or for a `FaultDriver` to stand before.
  [[nodiscard]] void* entry() const;
};

}  // namespace throng::test
