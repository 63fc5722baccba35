#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace throng {

/// The kinds of Vulkan device, in the order in which a context prefers them.
enum class DeviceKind { discrete, integrated, other, software };

/// Describes one Vulkan device, and says whether Throng can use it.
struct DeviceInfo {
  std::uint32_t index = 0;
  std::string name{};
  std::string driver{};
  DeviceKind kind = DeviceKind::other;
  /// What Throng needs and the device lacks; empty when the device can be used.
  std::string missing{};
  std::uint64_t memory_bytes = 0;         ///< Its own; for an integrated GPU, all that it can use.
  std::uint32_t max_group_size = 0;       ///< Invocations in a workgroup: 128 or more.
  std::uint32_t shared_memory_bytes = 0;  ///< For a workgroup: 16,384 or more.
};

/// Every Vulkan device of this machine; empty where there is no Vulkan.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

}  // namespace throng
