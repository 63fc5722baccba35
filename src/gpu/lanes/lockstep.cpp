#include "gpu/lanes/lockstep.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

#include "gpu/spirv/lane_entry.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t transfer_spirv[] =
#include "transfer.comp.inc"
    ;
constexpr std::uint64_t transfer_group_bytes = 4096;  // As in the shader.
constexpr std::uint64_t table_bytes_at_once = 1 << 20;

/// A merged dispatch gives each lane the workgroups of its largest, so large ones merge only with their like.
std::uint32_t size_class_of(std::uint32_t groups) noexcept {
  return groups <= 256 ? 0 : static_cast<std::uint32_t>(std::bit_width(groups - 1));
}

}  // namespace

void Lockstep::list_members(std::span<const Lane> lanes) {
  members_.clear();
  for (const Lane& lane : lanes) {
    for (const TapedCommand& command : lane.tape->commands()) {
      Member member{lane, &command, command.pipeline.object, command.groups};
      if (command.is_transfer()) {
        const auto [from, to, size] = transfer_in(command.push).region;
        member.shader = (from | to | size) % 4 == 0 && size != 0 && size <= UINT32_MAX ? &transfer_ : nullptr;
        member.groups = static_cast<std::uint32_t>(divide_up(size, transfer_group_bytes));
      }
      member.size_class = size_class_of(member.groups);
      member.number = static_cast<std::uint32_t>(members_.size());
      members_.push_back(member);
    }
  }
}

bool Lockstep::plan(std::span<const Lane> lanes) {
  list_members(lanes);
  const auto kind_of = [](const Member& member) {
    return std::tuple(member.command->step, reinterpret_cast<std::uintptr_t>(member.shader), member.size_class);
  };
  std::ranges::sort(members_, {}, [&](const Member& member) { return std::pair(kind_of(member), member.number); });
  batches_.clear();
  lasting_bytes_ = round_bytes_ = 0;
  for (std::span<const Member> left = members_; !left.empty();) {
    const std::size_t most = std::min<std::size_t>(left.size(), groups_an_axis);
    std::size_t count = 1;
    while (count < most && kind_of(left[count]) == kind_of(left[0])) ++count;
    if (!add_batch(left.first(count))) return false;
    left = left.subspan(count);
  }
  return true;
}

bool Lockstep::add_batch(std::span<const Member> members) {
  Batch& batch = batches_.emplace_back();
  batch.members = members;
  const Member& first = members.front();
  const bool has_switch = std::ranges::any_of(members, [](const Member& one) { return one.lane.switch_at != 0; });
  if (first.shader == nullptr || (members.size() == 1 && !has_switch)) return !has_switch;

  if (first.command->is_transfer() && !transfer_) {
    transfer_.emplace(gpu_, PipelineOptions{.name = "fills and copies", .spirv = transfer_spirv},
                      PipelineState::Iterations::few);
  }
  batch.pipeline = first.command->is_transfer() ? transfer_->handle : first.command->pipeline;
  batch.pipeline.pipeline = pipeline_for_lanes(gpu_, batch.pipeline);
  if (batch.pipeline.pipeline == VK_NULL_HANDLE) return !has_switch;
  batch.pipeline.depth = static_cast<std::uint32_t>(members.size());
  for (const Member& member : members) {
    const auto [width, height] = lay_out_groups(member.groups);
    batch.groups = std::max(batch.groups, width * height);
    batch.depends_on_tick = batch.depends_on_tick || member.command->depends_on_tick;
  }
  std::uint64_t& end = batch.depends_on_tick ? round_bytes_ : lasting_bytes_;
  batch.table_at = std::exchange(end, end + members.size() * sizeof(LaneEntry));
  return true;
}

std::uint64_t Lockstep::rounds_at_once() const noexcept {
  return round_bytes_ == 0 ? UINT64_MAX : std::max<std::uint64_t>(table_bytes_at_once / round_bytes_, 1);
}

std::uint64_t Lockstep::table_offset(const Batch& batch, std::uint64_t ticks) const noexcept {
  return batch.table_at + (batch.depends_on_tick ? lasting_bytes_ + (ticks - first_round_) * round_bytes_ : 0);
}

void Lockstep::write_table(const Batch& batch, std::uint64_t ticks, std::byte* tables) const noexcept {
  std::uint64_t at = table_offset(batch, ticks);
  for (const Member& member : batch.members) {
    const DeviceAddress self = tables_.address() + at;
    const DeviceAddress groups_at = member.command->groups_at;
    const auto [width, height] = lay_out_groups(member.groups);
    const LaneEntry entry{
        .push = member.lane.tape->push_of(*member.command, ticks),
        .groups_at = groups_at != 0 ? groups_at : self + offsetof(LaneEntry, groups),
        .switch_at = member.lane.switch_at != 0 ? member.lane.switch_at : self + offsetof(LaneEntry, zero),
        .groups = {width, height, 1}};
    std::memcpy(tables + at, &entry, sizeof(entry));
    at += sizeof(entry);
  }
}

/// Every workgroup reads its entry, so the tables are copied to the device's own memory. Both pieces of memory are new,
/// so the copy needs no barrier before it.
void Lockstep::send_tables(std::uint64_t first, std::uint64_t count) {
  first_round_ = first;
  const std::uint64_t bytes = lasting_bytes_ + count * round_bytes_;
  if (bytes == 0) return;
  const Allocation staged = gpu_.allocator.allocate(MemoryKind::host, bytes, "merged dispatches");
  tables_ = gpu_.allocator.allocate(MemoryKind::device, bytes, "merged dispatches");
  for (const Batch& batch : batches_) {
    if (batch.pipeline.pipeline == VK_NULL_HANDLE) continue;
    for (std::uint64_t round = 0; round < (batch.depends_on_tick ? count : 1); ++round)
      write_table(batch, first + round, staged.data());
  }
  gpu_.allocator.flush(staged.address(), bytes);
  const Copy whole[] = {{staged.address(), tables_.address(), bytes}};
  gpu_.commands.copy(whole);
}

void Lockstep::record(std::uint64_t ticks) {
  Commands& commands = gpu_.commands;
  std::uint32_t step = UINT32_MAX;
  for (const Batch& batch : batches_) {
    const Member& first = batch.members.front();
    if (std::exchange(step, first.command->step) != first.command->step) commands.barrier();
    if (batch.pipeline.pipeline == VK_NULL_HANDLE) {
      for (const Member& member : batch.members) member.lane.tape->record(*member.command, ticks, commands);
      continue;
    }
    const DeviceAddress table = tables_.address() + table_offset(batch, ticks);
    commands.dispatch(batch.pipeline, batch.groups, bytes_of(table),
                      first.command->is_transfer() ? transfer_->name : first.lane.tape->label_of(*first.command));
  }
}

}  // namespace throng::detail
