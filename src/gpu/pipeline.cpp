#include "throng/gpu/pipeline.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "throng/gpu/shader_check.hpp"

#include "core/fail.hpp"
#include "gpu/built_in_pipeline.hpp"
#include "gpu/cache/pipeline_cache.hpp"
#include "gpu/pipeline_state.hpp"
#include "gpu/spirv/editor.hpp"
#include "gpu/spirv/hidden_uniforms.hpp"
#include "gpu/spirv/lane_entry.hpp"
#include "gpu/spirv/loop_probe.hpp"

namespace throng {
namespace detail {
namespace {

/// How many plain workgroups one with loops counts as. A loop's length is unknown, so this is a guess.
constexpr std::uint32_t weight_with_loops = 16;

/// Drivers do not check a shader's capabilities against the device's features; they misbehave.
void check_capabilities(const Adapter& adapter, std::span<const spirv::Instruction> instructions,
                        std::string_view name) {
  const struct {
    std::uint32_t capability;
    VkBool32 present;
    const char* feature;
  } needs[] = {{10, adapter.features.shaderFloat64, "shaderFloat64"},
               {11, adapter.features.shaderInt64, "shaderInt64"},
               {12, adapter.features12.shaderBufferInt64Atomics, "shaderBufferInt64Atomics"}};
  for (const auto& [op, operands] : instructions) {
    if (op != spirv::Op::capability || operands.empty()) break;
    for (const auto& need : needs) {
      if (operands[0] != need.capability || need.present != 0) continue;
      fail(ErrorCode::unsupported, "'{}' uses 64-bit values, and {} lacks {}", name, adapter.info.name, need.feature);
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

/// Makes a pipeline, with the changes that lavapipe needs, through the disk cache.
VkPipeline build_pipeline(Gpu& gpu, PipelineOptions options, bool with_loop_probe) {
  const TraceSpan span(gpu.tracer, TraceKind::compile, options.name);
  std::vector<std::uint32_t> probed;
  std::vector<std::uint32_t> hidden;
  if (with_loop_probe)
    options.spirv = probed = add_loop_probe(options.spirv, spirv::parse(options.spirv, options.name));
  if (gpu.device.adapter.is_lavapipe)
    options.spirv = hidden = hide_uniforms(options.spirv, spirv::parse(options.spirv, options.name));

  PipelineCache cache(gpu.device, gpu.pipeline_cache, options);
  VkPipeline pipeline = create_pipeline(gpu.device, options, cache.handle());
  try {
    cache.save();
  } catch (...) {
    gpu.device.vkDestroyPipeline(gpu.device.handle, pipeline, nullptr);
    throw;
  }
  return pipeline;
}

}  // namespace

/// Owns a shader's `VkPipeline`, and keeps its code for the one that runs it in lanes.
struct PipelineObject final : DeviceObject {
  PipelineObject(Device& owner, const PipelineOptions& options)
      : device(owner),
        name(options.name),
        spirv(options.spirv.begin(), options.spirv.end()),
        constants(options.constants.begin(), options.constants.end()) {}
  ~PipelineObject() override {
    for (VkPipeline pipeline : {alone, in_lanes}) {
      if (pipeline != VK_NULL_HANDLE) device.vkDestroyPipeline(device.handle, pipeline, nullptr);
    }
  }

  Device& device;
  std::string name;
  std::vector<std::uint32_t> spirv;  // Empty once `in_lanes` has been made, or cannot be.
  std::vector<std::uint32_t> constants;
  VkPipeline alone = VK_NULL_HANDLE;
  VkPipeline in_lanes = VK_NULL_HANDLE;
};

VkPipeline pipeline_for_lanes(Gpu& gpu, const ComputePipeline& pipeline) {
  PipelineObject& object = *pipeline.object;
  if (object.spirv.empty()) return object.in_lanes;
  const std::vector<std::uint32_t> code = add_lanes(object.spirv, spirv::parse(object.spirv, object.name));
  if (!code.empty()) {
    object.in_lanes = build_pipeline(gpu, {.name = object.name, .spirv = code, .constants = object.constants},
                                     pipeline.loop_watch != VK_NULL_HANDLE);
  }
  object.spirv = std::vector<std::uint32_t>();
  return object.in_lanes;
}

PipelineState::PipelineState(Gpu& owner, const PipelineOptions& options, Iterations iterations)
    : gpu(owner), name(options.name), object(owner.objects) {
  gpu.queue.throw_if_closed();
  const std::vector<spirv::Instruction> instructions = spirv::parse(options.spirv, name);
  check_capabilities(gpu.device.adapter, instructions, name);
  check_shader_layout(options.spirv, name);

  const bool long_loops = iterations == Iterations::any &&
                          std::ranges::count(instructions, spirv::Op::loop_merge, &spirv::Instruction::op) > 0;
  if (long_loops) handle.weight = weight_with_loops;

  if (long_loops && gpu.device.adapter.is_lavapipe && spirv::find_main(instructions) != nullptr)
    handle.loop_watch = loop_watch.emplace(gpu, name).set();

  auto made = std::make_unique<PipelineObject>(gpu.device, options);
  handle.pipeline = made->alone = build_pipeline(gpu, options, loop_watch.has_value());
  handle.object = made.get();
  object.take(std::move(made));
}

const Pipeline& built_in_pipeline(Context& context, std::string_view name, std::span<const std::uint32_t> spirv,
                                  std::initializer_list<std::uint32_t> constants) {
  Gpu& gpu = gpu_of(context);
  for (const BuiltInPipeline& made : gpu.built_in_pipelines) {
    if (made.name == name && std::ranges::equal(made.constants, constants)) return made.pipeline;
  }
  std::string own_name(name);
  std::vector<std::uint32_t> own_constants(constants);
  const PipelineOptions options{.name = own_name, .spirv = spirv, .constants = own_constants};
  Pipeline pipeline(std::make_unique<PipelineState>(gpu, options));
  gpu.built_in_pipelines.push_back({std::move(own_name), std::move(own_constants), std::move(pipeline)});
  return gpu.built_in_pipelines.back().pipeline;
}

}  // namespace detail

Pipeline::Pipeline(Context& context, const PipelineOptions& options)
    : state_(std::make_unique<detail::PipelineState>(detail::gpu_of(context), options)) {
  state_->context = detail::share(context);
}

Pipeline::Pipeline(std::unique_ptr<detail::PipelineState> state) noexcept : state_(std::move(state)) {}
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
  detail::ComputePipeline bound = state_->handle;
  if (state_->loop_watch) bound.loop_watch_offset = state_->loop_watch->offset_for(label);
  gpu.prepare(dispatch.uses, label);
  gpu.commands.declare(dispatch.uses);
  gpu.commands.dispatch(bound, dispatch.groups, dispatch.push, label, dispatch.groups_at);
  detail::Gpu::note_writes(dispatch.uses);
}

}  // namespace throng
