#include <mutex>

#include "throng/db/database.hpp"
#include "throng/ecs/world.hpp"
#include "throng/gpu/vulkan.hpp"

#include "interop_2.hpp"
#include "interop_4.hpp"
#include "tracing_2.hpp"

namespace interop_pages {

struct Flake {
  float size;
};
THRONG_FIELDS(Flake, size);
struct Tint {
  glm::vec3 colour;
};
THRONG_FIELDS(Tint, colour);
struct Light {
  float radius;
};
THRONG_FIELDS(Light, radius);
struct Hidden {};
THRONG_COMPONENT(Hidden);

void my_parallel_for(std::uint32_t count, throng::FunctionRef<void(std::uint32_t)> task);
void my_log(std::string_view text);
void show(std::string_view name, std::uint32_t count, double seconds);

#include "interop_7.hpp"

void adopt(VkInstance instance, VkPhysicalDevice physical, VkDeviceCreateInfo& create_info, std::uint32_t family,
           std::mutex& queue_mutex) {
#include "interop_1.inc"
}

void draw(throng::Context& gpu, throng::World& world, const std::filesystem::path& folder,
          std::span<const throng::Use> uses, VkSemaphore timeline, std::uint64_t drawn) {
#include "interop_2.inc"
#include "interop_4.inc"
#include "interop_5.inc"
#include "interop_6.inc"
}

void share_threads(const throng::VulkanDevice& shared) {
#include "interop_7.inc"
}

void measure(throng::Context& gpu) {
#include "tracing_1.inc"
#include "tracing_2.inc"
}

}  // namespace interop_pages
