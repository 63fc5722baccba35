#include "throng/gpu/pipeline.hpp"

#include "core/fail.hpp"
#include "gpu/pipeline_cache.hpp"
#include "gpu/pipeline_state.hpp"

namespace throng {
namespace detail {
namespace {

/// Drivers do not check a shader's capabilities against the device's features; they misbehave.
void check_spirv(const Adapter& adapter, const PipelineOptions& options) {
  constexpr std::uint32_t magic = 0x07230203;
  constexpr std::size_t header_words = 5;
  constexpr std::uint32_t op_capability = 2u << 16 | 17;
  const std::span<const std::uint32_t> words = options.spirv;
  if (words.size() <= header_words || words[0] != magic) {
    fail(ErrorCode::invalid_argument, "'{}' was not given SPIR-V", options.name);
  }
  const struct {
    std::uint32_t capability;
    VkBool32 present;
    const char* feature;
  } needs[] = {{10, adapter.features.shaderFloat64, "shaderFloat64"},
               {11, adapter.features.shaderInt64, "shaderInt64"},
               {12, adapter.features12.shaderBufferInt64Atomics, "shaderBufferInt64Atomics"}};
  for (std::size_t at = header_words; at + 1 < words.size() && words[at] == op_capability; at += 2) {
    for (const auto& need : needs) {
      if (words[at + 1] != need.capability || need.present != 0) continue;
      fail(ErrorCode::unsupported, "'{}' uses 64-bit values, and {} lacks {}", options.name, adapter.info.name,
           need.feature);
    }
  }
}

VkPipeline create_pipeline(Device& device, const PipelineOptions& options, VkPipelineCache cache) {
  const std::string action = fmt::format("make the pipeline '{}'", options.name);
  std::vector<VkSpecializationMapEntry> entries(options.constants.size());
  for (std::uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * 4, 4};
  const VkSpecializationInfo constants{static_cast<std::uint32_t>(entries.size()), entries.data(),
                                       options.constants.size_bytes(), options.constants.data()};

  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = options.spirv.size_bytes(),
                                      .pCode = options.spirv.data()};
  VkShaderModule shader = VK_NULL_HANDLE;
  check(device.vkCreateShaderModule(device.handle, &code, nullptr, &shader), action);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = shader,
                                                   .pName = "main",
                                                   .pSpecializationInfo = entries.empty() ? nullptr : &constants},
                                         .layout = device.layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  const VkResult result = device.vkCreateComputePipelines(device.handle, cache, 1, &info, nullptr, &pipeline);
  device.vkDestroyShaderModule(device.handle, shader, nullptr);
  check(result, action);
  device.name(VK_OBJECT_TYPE_PIPELINE, pipeline, options.name);
  return pipeline;
}

struct PipelineObject final : DeviceObject {
  PipelineObject(Device& owner, const PipelineOptions& options, VkPipelineCache cache)
      : device(owner), handle(create_pipeline(owner, options, cache)) {}
  ~PipelineObject() override { device.vkDestroyPipeline(device.handle, handle, nullptr); }

  Device& device;
  VkPipeline handle;
};

}  // namespace

PipelineState::PipelineState(Gpu& owner, const PipelineOptions& options) : gpu(owner), name(options.name) {
  check_spirv(gpu.device.adapter, options);
  const TraceSpan span(gpu.tracer, TraceKind::compile, name);
  PipelineCache cache(gpu.device, gpu.pipeline_cache, options);
  auto made = std::make_unique<PipelineObject>(gpu.device, options, cache.handle());
  cache.save();
  handle = made->handle;
  object.push_back(std::move(made));
}

}  // namespace detail

Pipeline::Pipeline(Context& context, const PipelineOptions& options)
    : state_(std::make_unique<detail::PipelineState>(detail::gpu_of(context), options)) {}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

void Pipeline::dispatch(const Dispatch& dispatch) const {
  constexpr std::uint32_t max_groups = 65535u * 65535u;
  const std::string_view label = dispatch.label.empty() ? state_->name : dispatch.label;
  if (dispatch.push.size() > Dispatch::max_push_bytes || dispatch.push.size() % 4 != 0) {
    detail::fail(ErrorCode::invalid_argument,
                 "'{}' was given {} bytes of push constants; they must be a multiple of 4, up to {}", label,
                 dispatch.push.size(), Dispatch::max_push_bytes);
  }
  if (dispatch.groups > max_groups) {
    detail::fail(ErrorCode::limit_exceeded, "'{}' asks for {} workgroups, and {} is the limit", label, dispatch.groups,
                 max_groups);
  }
  if (dispatch.groups == 0) return;
  detail::Gpu& gpu = state_->gpu;
  gpu.prepare(dispatch.uses, label);
  gpu.commands.declare(dispatch.uses);
  gpu.commands.dispatch(state_->handle, dispatch.groups, dispatch.push, label);
  detail::Gpu::note_writes(dispatch.uses);
}

}  // namespace throng
