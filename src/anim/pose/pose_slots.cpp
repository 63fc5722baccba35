#include "anim/pose/pose_slots.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "throng/mirror/transfer.hpp"

#include "anim/data/blob.hpp"
#include "anim/data/limits.hpp"
#include "anim/pose/result_pages.hpp"
#include "core/fail.hpp"
#include "gpu/built_in_pipeline.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t pose_slots_spirv[] =
#include "pose_slots.comp.inc"
    ;

constexpr std::uint32_t slot_group_size = 128;

/// The push constants of pose_slots.comp.
struct PoseSlotsPush {
  RigView rig;
  DeviceAddress words;
  DeviceAddress faults;
  std::uint32_t slots;
  std::uint32_t giving;
  std::uint32_t grows;
  PoseSlots::Keep keep;
  std::uint32_t evicting;
};

/// The poses are the larger part, so they are the first to be asked for.
std::uint32_t add_slots(Context& context, Mirror& poses, std::uint32_t count, const std::string& subject) {
  if (count < 1 || count > max_characters) {
    fail(ErrorCode::invalid_argument, "{}: RigOptions::max_posed is {}; give from 1 to {}, or nothing", subject, count,
         max_characters);
  }
  add_result_pages(context, poses, count);
  return count;
}

}  // namespace

PoseSlots::PoseSlots(Context& context, const RigOptions& options, Mirror& poses, const std::string& subject)
    : context_(context),
      poses_(poses),
      name_("the pose slots of " + subject),
      count_(add_slots(context, poses, *options.max_posed, subject)),
      grows_(options.max_posed_grows),
      pipeline_(built_in_pipeline(context, "pose slots", pose_slots_spirv)),
      words_(make_words({}, count_)) {}

Buffer PoseSlots::make_words(std::vector<std::uint32_t> holders, std::uint32_t count) const {
  const std::uint32_t free = count - count_of(holders);
  std::vector<std::uint32_t> words = std::move(holders);
  words.resize(2 * std::size_t{count} + 2);
  // The lowest slot is on top, so that posing finds few characters in few workgroups.
  for (std::uint32_t height = 0; height < free; ++height) words[count + height] = count - 1 - height;
  words[2 * std::size_t{count}] = free;
  Buffer buffer(context_, {.name = name_, .size = 4 * words.size()});
  upload(buffer, std::as_bytes(std::span(words)));
  return buffer;
}

void PoseSlots::dispatch(const RigView& rig, Keep keep, bool giving, bool evicting, DeviceAddress faults) const {
  const PoseSlotsPush push{rig,  words_.address(),  faults, count_, giving ? 1U : 0U, grows_ ? 1U : 0U,
                           keep, evicting ? 1U : 0U};
  pipeline_.dispatch(
      {.groups = divide_up(giving ? rig.rows : count_, slot_group_size), .push = bytes_of(push), .uses = uses_});
}

void PoseSlots::assign(const RigView& rig, Keep keep, std::uint32_t characters, DeviceAddress faults,
                       std::span<const Use> rig_uses) {
  uses_.assign(rig_uses.begin(), rig_uses.end());
  uses_.push_back(words_.use(Access::write));
  for (const bool giving : {false, true}) dispatch(rig, keep, giving, false, faults);
  if (characters <= count_) return;
  if (!grows_) {
    for (const bool giving : {false, true}) dispatch(rig, keep, giving, true, faults);
    return;
  }
  std::uint32_t lacking = 0;
  read_now(words_, writable_bytes_of(lacking), 4 * (2 * std::uint64_t{count_} + 1));
  if (lacking == 0) return;

  // Every slot is taken, or none would be lacking.
  std::vector<std::uint32_t> holders(count_);
  read_now(words_, std::as_writable_bytes(std::span(holders)));
  const std::uint32_t needed = count_ + lacking;
  const std::uint32_t count = std::min(needed + needed / 4, characters);
  add_result_pages(context_, poses_, count);
  words_ = make_words(std::move(holders), count);
  count_ = count;
  uses_.back() = words_.use(Access::write);
  dispatch(rig, keep, true, false, faults);
}

}  // namespace throng::detail
