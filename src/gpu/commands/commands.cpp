#include "gpu/commands/commands.hpp"

#include "gpu/commands/pass_timer.hpp"

namespace throng::detail {
namespace {

constexpr std::uint64_t copied_bytes_per_workgroup = 4096;
constexpr std::uint32_t barriers_after_indirect = 16;

}  // namespace

Commands::Commands(Device& device, Queue& queue, Allocator& allocator, Statistics& statistics, Tracer& tracer)
    : device_(device), queue_(queue), allocator_(allocator), statistics_(statistics), tracer_(tracer) {}

Commands::~Commands() = default;

void Commands::declare(std::span<const Use> uses) {
  queue_.open();
  if (capture_ != nullptr) capture_->declare(uses);
  if (barrier_is_due() || planner_.conflicts(uses)) barrier();
  note(uses);
}

void Commands::resume(std::span<const Use> uses) {
  queue_.open();
  if (capture_ != nullptr) capture_->declare(uses);
  note(uses);
}

void Commands::declare_reading_everything() {
  queue_.open();
  if (capture_ != nullptr) capture_->declare_everything(Access::read);
  if (barrier_is_due() || planner_.has_writes()) barrier();
}

void Commands::declare_writing_everything() {
  queue_.open();
  if (capture_ != nullptr) capture_->declare_everything(Access::write);
  barrier();
}

VkCommandBuffer Commands::declare_foreign(std::span<const Use> uses, std::string_view label) {
  VkCommandBuffer commands = queue_.open();
  play_captured();
  after_foreign_ = true;
  record_barrier(false);
  note(uses);
  after_foreign_ = true;
  begin_pass(label);
  add_load(0);
  return commands;
}

VulkanPoint Commands::hand_over(std::span<const Use> uses) {
  submit();
  const VulkanPoint ready = queue_.hand_over();
  note(uses);
  return ready;
}

void Commands::barrier() {
  if (capture_ == nullptr) return record_barrier(false);
  queue_.open();
  capture_->add_barrier();
  planner_.note_barrier();
}

void Commands::barrier_to_host() {
  if (capture_ == nullptr) return record_barrier(true);
  barrier();
  host_written_ = true;
}

void Commands::divert(Capture* capture) noexcept {
  capture_ = capture;
  planner_.note_barrier();
  after_capture_ = true;
}

void Commands::record_barrier(bool to_host) {
  end_pass();
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                         .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
  memory.dstAccessMask = memory.srcAccessMask | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
  if (after_foreign_) {
    stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    memory.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    memory.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  }
  if (to_host) memory.dstAccessMask |= VK_ACCESS_HOST_READ_BIT;
  VkPipelineStageFlags later = to_host ? stages | VK_PIPELINE_STAGE_HOST_BIT : stages;
  sizes_are_visible_ = barriers_for_sizes_ != 0;
  if (sizes_are_visible_) {
    --barriers_for_sizes_;
    memory.dstAccessMask |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    later |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
  }
  device_.vkCmdPipelineBarrier(queue_.open(), stages, later, 0, 1, &memory, 0, nullptr, 0, nullptr);

  planner_.note_barrier();
  after_foreign_ = after_capture_ = false;
  host_written_ = host_written_ && !to_host;
  ++statistics_.barriers;
}

/// A barrier that lets a dispatch read its size from memory is slower than others, so barriers are such only for a
/// while after the last of those dispatches. The first of them has one of its own.
void Commands::make_sizes_visible() {
  barriers_for_sizes_ = barriers_after_indirect;
  if (std::exchange(sizes_are_visible_, true)) return;
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
  device_.vkCmdPipelineBarrier(queue_.open(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                               0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Commands::note(std::span<const Use> uses) noexcept {
  planner_.note(uses);
  for (const Use& use : uses) {
    use.resource->ticket = queue_.ticket();
    host_written_ = host_written_ || (use.resource->on_host && use.access == Access::write);
  }
}

void Commands::copy(std::span<const Copy> copies) {
  if (copies.empty()) return;
  VkCommandBuffer commands = queue_.open();
  while (capture_ != nullptr && capture_->add_transfer(copies.front(), 0)) {
    copies = copies.subspan(1);
    if (copies.empty()) return;
  }
  std::uint64_t bytes = 0;
  for (const Copy& copy : copies) bytes += copy.size;
  begin_pass("copy", bytes);
  std::array<VkBufferCopy, 64> regions;
  for (auto next = copies.begin(); next != copies.end();) {
    // One command takes the regions that go from one block to one block.
    const Allocator::Block& from = *allocator_.block_of(next->from);
    const Allocator::Block& to = *allocator_.block_of(next->to);
    std::uint32_t count = 0;
    for (; next != copies.end() && count < regions.size(); ++next) {
      const VkBufferCopy region{next->from - from.address, next->to - to.address, next->size};
      if (region.srcOffset >= from.size || region.dstOffset >= to.size) break;
      regions[count++] = region;
    }
    device_.vkCmdCopyBuffer(commands, from.buffer, to.buffer, count, regions.data());
  }
  end_pass();
  add_load(bytes / copied_bytes_per_workgroup + copies.size());
  statistics_.copies += copies.size();
}

void Commands::fill(DeviceAddress address, std::uint64_t size, std::uint32_t word) {
  const Allocator::Block& block = *allocator_.block_of(address);
  VkCommandBuffer commands = queue_.open();
  if (capture_ != nullptr && capture_->add_transfer({.to = address, .size = size}, word)) return;
  begin_pass("fill", size);
  device_.vkCmdFillBuffer(commands, block.buffer, address - block.address, size, word);
  end_pass();
  add_load(size / copied_bytes_per_workgroup);
}

void Commands::zero_new(const Allocation& allocation, Resource& resource) {
  const Use uses[] = {{&resource, Access::write}};
  if (capture_ != nullptr) capture_->declare(uses);
  forbid_repeating();
  fill(allocation.address(), allocation.size(), 0);
  note(uses);
}

void Commands::dispatch(const ComputePipeline& pipeline, std::uint32_t groups, std::span<const std::byte> push,
                        std::string_view label, DeviceAddress groups_at) {
  VkCommandBuffer commands = queue_.open();
  if (capture_ != nullptr && capture_->add_dispatch(pipeline, groups, push, label, groups_at)) return;
  if (groups_at != 0) make_sizes_visible();
  begin_pass(label);
  device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.pipeline);
  if (pipeline.loop_watch != VK_NULL_HANDLE) {
    device_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device_.layout, 0, 1,
                                    &pipeline.loop_watch, 1, &pipeline.loop_watch_offset);
  }
  if (!push.empty()) {
    device_.vkCmdPushConstants(commands, device_.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               static_cast<std::uint32_t>(push.size()), push.data());
  }
  if (groups_at != 0) {
    const Allocator::Block& block = *allocator_.block_of(groups_at);
    device_.vkCmdDispatchIndirect(commands, block.buffer, groups_at - block.address);
  } else {
    const auto [width, height] = lay_out_groups(groups);
    device_.vkCmdDispatch(commands, width, height, pipeline.depth);
  }
  end_pass();
  add_load(std::uint64_t{groups} * pipeline.depth * pipeline.weight);
  ++statistics_.dispatches;
}

void Commands::add_load(std::uint64_t workgroups) noexcept {
  ++load_.commands;
  load_.workgroups += workgroups;
}

void Commands::submit() {
  queue_.throw_if_handed_over();
  play_captured();
  end_pass();
  if (timer_ && timer_->resolve()) host_written_ = true;
  // What the application submits next to this queue follows its commands in this buffer too.
  if (host_written_ || after_foreign_) record_barrier(host_written_);
  queue_.submit();
  load_ = {};
}

void Commands::wait(Ticket ticket) {
  forbid_repeating();
  if (ticket > queue_.submitted()) submit();
  queue_.wait(ticket);
  if (timer_) timer_->collect();
}

void Commands::close() noexcept {
  timer_.reset();
  timing_ = in_pass_ = false;
}

void Commands::make_timer() {
  if (!timer_) timer_ = std::make_unique<PassTimer>(device_, queue_, allocator_, statistics_, tracer_);
}

void Commands::set_pass_timing(bool on) {
  if (on) make_timer();
  timing_ = on;
}

std::span<const PassTime> Commands::pass_times() const noexcept {
  return timing_ ? timer_->newest_frame() : std::span<const PassTime>();
}

void Commands::begin_pass(std::string_view label, std::uint64_t bytes) noexcept {
  end_pass();
  const bool timed = timer_ && (timing_ || tracer_.is_on());
  in_pass_ = timed || device_.has_names();
  if (!in_pass_) return;
  device_.begin_label(queue_.open(), label);
  if (timed) timer_->begin(label, bytes);
}

void Commands::end_pass() noexcept {
  if (!in_pass_) return;
  in_pass_ = false;
  if (timer_) timer_->end();
  device_.end_label(queue_.open());
}

}  // namespace throng::detail
