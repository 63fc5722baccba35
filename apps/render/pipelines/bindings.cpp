#include "render/pipelines/bindings.hpp"

#include <set>

#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"

namespace throng::apps {
namespace {

constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkDescriptorType sampled_image = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::uint64_t uniform_alignment = 256;  // The most that any device asks.

Owned<VkSampler> make_sampler(const Device& device, VkSamplerAddressMode wrap, bool compares) {
  return device.make(device.vkCreateSampler, device.vkDestroySampler,
                     {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                      .magFilter = VK_FILTER_LINEAR,
                      .minFilter = VK_FILTER_LINEAR,
                      .mipmapMode = compares ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
                      .addressModeU = wrap,
                      .addressModeV = wrap,
                      .compareEnable = compares ? VK_TRUE : VK_FALSE,
                      .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                      .maxLod = VK_LOD_CLAMP_NONE},
                     "make a sampler");
}

Owned<VkDescriptorSetLayout> make_set_layout(const Device& device,
                                             std::initializer_list<VkDescriptorSetLayoutBinding> bindings) {
  return device.make(device.vkCreateDescriptorSetLayout, device.vkDestroyDescriptorSetLayout,
                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                      .pBindings = bindings.begin()},
                     "make a descriptor set layout");
}

}  // namespace

Bindings::Bindings(const Device& device, VkImageView shadow_map, std::span<const Image> images,
                   std::span<const Batch> batches)
    : device_(device),
      uniforms_(device.context, {.name = "the frame's uniforms", .size = sizeof(FrameUniforms) + uniform_alignment}),
      shadow_sampler_(make_sampler(device, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, true)),
      texture_sampler_(make_sampler(device, VK_SAMPLER_ADDRESS_MODE_REPEAT, false)) {
  std::set<std::optional<std::uint32_t>> used;
  for (const Batch& batch : batches) used.insert(batch.image);
  make_layouts();
  make_pool(static_cast<std::uint32_t>(used.size()));

  constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  frame_set_ = make_set(frame_layout_, 1, {shadow_sampler_, shadow_map, readable});
  write_uniforms_descriptor();
  const Image white{.width = 1, .height = 1, .pixels = {255, 255, 255, 255}};
  for (const std::optional<std::uint32_t>& index : used) {
    DeviceImage image = make_texture(device, index ? images[*index] : white);
    VkDescriptorSet set = make_set(texture_layout_, 0, {texture_sampler_, image.view, readable});
    textures_.emplace(index, Texture{std::move(image), set});
  }
}

void Bindings::make_layouts() {
  frame_layout_ = make_set_layout(device_, {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, both_stages},
                                            {1, sampled_image, 1, VK_SHADER_STAGE_FRAGMENT_BIT}});
  texture_layout_ = make_set_layout(device_, {{0, sampled_image, 1, VK_SHADER_STAGE_FRAGMENT_BIT}});
  const VkDescriptorSetLayout sets[] = {frame_layout_, texture_layout_};
  const VkPushConstantRange push{.stageFlags = both_stages, .size = Dispatch::max_push_bytes};
  layout_ = device_.make(device_.vkCreatePipelineLayout, device_.vkDestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = 2,
                          .pSetLayouts = sets,
                          .pushConstantRangeCount = 1,
                          .pPushConstantRanges = &push},
                         "make a pipeline layout");
}

void Bindings::make_pool(std::uint32_t textures) {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {sampled_image, textures + 1}};
  pool_ = device_.make(device_.vkCreateDescriptorPool, device_.vkDestroyDescriptorPool,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                        .maxSets = textures + 1,
                        .poolSizeCount = 2,
                        .pPoolSizes = sizes},
                       "make a descriptor pool");
}

VkDescriptorSet Bindings::make_set(VkDescriptorSetLayout layout, std::uint32_t binding,
                                   const VkDescriptorImageInfo& image) const {
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(device_.vkAllocateDescriptorSets(device_.handle, &info, &set), "make a descriptor set");
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = binding,
                                   .descriptorCount = 1,
                                   .descriptorType = sampled_image,
                                   .pImageInfo = &image};
  device_.vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
  return set;
}

void Bindings::write_uniforms_descriptor() {
  const VulkanLocation location = vulkan_location(device_.context, uniforms_.address());
  uniforms_offset_ = (uniform_alignment - location.offset % uniform_alignment) % uniform_alignment;
  const VkDescriptorBufferInfo buffer{location.buffer, location.offset + uniforms_offset_, sizeof(FrameUniforms)};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = frame_set_,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                   .pBufferInfo = &buffer};
  device_.vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
}

void Bindings::set_frame(const FrameUniforms& frame) { upload(uniforms_, bytes_of(frame), uniforms_offset_); }

void Bindings::bind_frame(VkCommandBuffer commands) const {
  device_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &frame_set_, 0, nullptr);
}

void Bindings::bind_batch(VkCommandBuffer commands, const Batch& batch, DrawPush push) const {
  device_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 1, 1,
                                  &textures_.at(batch.image).set, 0, nullptr);
  push.alpha_cutoff = batch.alpha_cutoff;
  this->push(commands, bytes_of(push));
}

void Bindings::push(VkCommandBuffer commands, std::span<const std::byte> bytes) const {
  device_.vkCmdPushConstants(commands, layout_, both_stages, 0, static_cast<std::uint32_t>(bytes.size()), bytes.data());
}

}  // namespace throng::apps
