#include "render/pipelines/pipelines.hpp"

#include <cstddef>
#include <span>

#include "render/geometry/geometry.hpp"

namespace throng::apps {
namespace {

#include "drawing_shaders.inc"

/// The SPIR-V of a graphics pipeline's two stages.
struct Shaders {
  std::span<const std::uint32_t> vertex;
  std::span<const std::uint32_t> fragment;
};

Shaders shaders_for(const DrawPipelineOptions& options) {
  switch (options.kind) {
    case DrawKind::characters:
      return {character_vert, character_frag};
    case DrawKind::shadows:
      return {shadow_vert, shadow_frag};
    case DrawKind::motion:
      return {motion_vert, motion_frag};
    case DrawKind::identities:
      return {identity_vert, identity_frag};
    case DrawKind::bones:
      return {bone_vert, bone_frag};
    case DrawKind::landscape:
      return {landscape_vert, landscape_frag};
    case DrawKind::props:
      break;
  }
  return {options.prop_shader, prop_frag};
}

Owned<VkShaderModule> make_module(const Device& device, std::span<const std::uint32_t> spirv) {
  return device.make(
      device.vkCreateShaderModule, device.vkDestroyShaderModule,
      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()},
      "load a shader");
}

constexpr VkVertexInputBindingDescription vertex_binding{.stride = sizeof(DrawVertex)};
constexpr VkVertexInputAttributeDescription vertex_attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(DrawVertex, source)},
    {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(DrawVertex, texture_coordinates)},
    {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(DrawVertex, colour)}};
constexpr VkPipelineVertexInputStateCreateInfo no_input{.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
constexpr VkPipelineVertexInputStateCreateInfo vertex_input{.sType = no_input.sType,
                                                            .vertexBindingDescriptionCount = 1,
                                                            .pVertexBindingDescriptions = &vertex_binding,
                                                            .vertexAttributeDescriptionCount = 3,
                                                            .pVertexAttributeDescriptions = vertex_attributes};
constexpr VkPipelineInputAssemblyStateCreateInfo triangle_list{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo both_sides{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .cullMode = VK_CULL_MODE_NONE, .lineWidth = 1};
constexpr VkPipelineDepthStencilStateCreateInfo greatest_depth_wins{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
constexpr VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = 0xF};
constexpr VkPipelineColorBlendStateCreateInfo no_blending{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &all_channels};
constexpr VkDynamicState size_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo any_size{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = 2,
                                                    .pDynamicStates = size_states};

}  // namespace

Owned<VkPipeline> make_pipeline(const Device& device, VkPipelineLayout layout, const Target& target,
                                const DrawPipelineOptions& options) {
  const bool shadows = options.kind == DrawKind::shadows;
  const VkBool32 cuts_out = options.cuts_out ? VK_TRUE : VK_FALSE;
  const VkSpecializationMapEntry entry{.size = sizeof(cuts_out)};
  const VkSpecializationInfo specialisation{1, &entry, sizeof(cuts_out), &cuts_out};
  const auto stage = [&](VkShaderStageFlagBits which, VkShaderModule shader) {
    return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = which,
                                           .module = shader,
                                           .pName = "main",
                                           .pSpecializationInfo = &specialisation};
  };
  const Shaders shaders = shaders_for(options);
  const Owned<VkShaderModule> vertex = make_module(device, shaders.vertex);
  const Owned<VkShaderModule> fragment = make_module(device, shaders.fragment);
  const VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                                                    stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = target.samples};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = shadows && !options.cuts_out ? 1U : 2U,
      .pStages = stages,
      .pVertexInputState =
          options.kind == DrawKind::landscape || options.kind == DrawKind::props ? &no_input : &vertex_input,
      .pInputAssemblyState = &triangle_list,
      .pViewportState = &one_viewport,
      .pRasterizationState = &both_sides,
      .pMultisampleState = &samples,
      .pDepthStencilState = &greatest_depth_wins,
      .pColorBlendState = shadows ? nullptr : &no_blending,
      .pDynamicState = &any_size,
      .layout = layout,
      .renderPass = target.pass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(device.vkCreateGraphicsPipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "make a pipeline");
  return {device.handle, pipeline, device.vkDestroyPipeline};
}

}  // namespace throng::apps
