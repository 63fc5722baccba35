#include "pipeline.hpp"

#include <fstream>
#include <stdexcept>

namespace {

VkPipelineShaderStageCreateInfo load_stage(Device& device, VkShaderStageFlagBits stage,
                                           const std::filesystem::path& path) {
  std::vector<std::uint32_t> words(std::filesystem::file_size(path) / 4);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * 4))) {
    throw std::runtime_error("cannot read " + path.string());
  }
  const VkShaderModuleCreateInfo code{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = words.size() * 4, .pCode = words.data()};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = device.make(vkCreateShaderModule, vkDestroyShaderModule, code),
          .pName = "main"};
}

}  // namespace

VkPipeline make_pipeline(Device& device, const Target& target, VkPipelineLayout layout,
                         const std::filesystem::path& vertex_shader) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      load_stage(device, VK_SHADER_STAGE_VERTEX_BIT, vertex_shader),
      load_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, vertex_shader.parent_path() / "flat.frag.spv")};
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{.width = Target::size.width, .height = Target::size.height, .maxDepth = 1};
  const VkRect2D scissor{.extent = Target::size};
  const VkPipelineViewportStateCreateInfo view{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                               .viewportCount = 1,
                                               .pViewports = &viewport,
                                               .scissorCount = 1,
                                               .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState replace{.colorWriteMask =
                                                        VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                        VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  const VkPipelineColorBlendAttachmentState outputs[] = {replace, replace};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 2, .pAttachments = outputs};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = target.render_pass()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  device.at_exit([handle = device.handle(), pipeline] { vkDestroyPipeline(handle, pipeline, nullptr); });
  return pipeline;
}
