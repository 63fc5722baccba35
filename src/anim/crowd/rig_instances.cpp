#include "anim/crowd/rig_instances.hpp"

#include <algorithm>

#include "throng/gpu/context.hpp"

#include "anim/pose/result_pages.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t lower_layers = 2;
constexpr std::uint32_t lower_bytes = offsetof(CharacterRow, layers) + lower_layers * sizeof(TgLayer);

/// `ThrongRigView`.
struct RigViewWords {
  std::uint32_t rows;
  std::uint32_t frame;
  DeviceAddress record;
};

}  // namespace

std::uint32_t Commons::frame() const noexcept { return static_cast<std::uint32_t>(context.statistics().frames + 1); }

RigInstances::RigInstances(Commons& commons, Rig rig, const RigOptions& options, RigId handle)
    : commons_(commons),
      rig_(std::move(rig)),
      options_(options),
      data_(data_of(rig_)),
      plan_(plan_pose(commons.pipelines, data_, false)),
      roster_(commons.context, "the roster of " + data_.subject),
      characters_(commons.context, {.name = "the characters of " + data_.subject,
                                    .row_bytes = sizeof(CharacterRow),
                                    .page_rows = character_page_rows}),
      poses_(commons.context,
             result_options("the poses of " + data_.subject, data_.pose_bytes() * (options.history ? 2 : 1))),
      outgoing_(commons.context, data_.subject),
      writes_{roster_.mirror().use(Access::read), characters_.mirror.use(Access::write),
              poses_.mirror.use(Access::write), outgoing_.mirror().use(Access::write)} {
  if (options.history) {
    trails_.emplace(commons.context, MirrorOptions{.name = "the previous placements of " + data_.subject,
                                                   .row_bytes = sizeof(Trail),
                                                   .page_rows = character_page_rows});
    writes_.push_back(trails_->mirror.use(Access::write));
  }
  if (data_.root_slot || !data_.event_names.empty()) {
    kept_steps_.emplace(commons.context, MirrorOptions{.name = "the last steps of " + data_.subject,
                                                       .row_bytes = sizeof(KeptStep),
                                                       .page_rows = character_page_rows});
    writes_.push_back(kept_steps_->mirror.use(Access::write));
  }
  if (options.max_posed) {
    seats_.emplace(commons.context, commons.pipelines, options, poses_.mirror, data_.subject);
  }
  make_record(handle);
  reads_ = writes_;
  for (Use& use : reads_) use.access = Access::read;
}

DeviceAddress RigInstances::keep(const Quads& content) {
  if (content.empty()) return 0;
  const BlobStore::Blob& blob = *blobs_.emplace_back(commons_.store.share(content));
  if (std::ranges::find(writes_, blob.use().resource, &Use::resource) == writes_.end()) writes_.push_back(blob.use());
  return blob.address();
}

void RigInstances::make_record(RigId handle) {
  const auto keep_all = [this](const auto& items) {
    Quads blob;
    append(blob, items);
    return keep(blob);
  };
  std::vector<DeviceAddress> clips;
  clips.reserve(data_.clips.size());
  for (const Quads& clip : data_.clip_blobs) clips.push_back(keep(clip));
  const PackedSkeleton& skeleton = data_.skeleton;
  record_ = {.roster = roster_.mirror().address(),
             .characters = characters_.mirror.address(),
             .poses = poses_.mirror.address(),
             .trails = trails_ ? trails_->mirror.address() : 0,
             .skeleton = keep(skeleton.blob),
             .clips = keep_all(clips),
             .meshes = keep(data_.meshes.blob),
             .matrix_count = count_of(skeleton.bindings),
             .part_count = count_of(data_.meshes.parts),
             .pose_page_shift = poses_.mirror.page_shift(),
             .pose_row_bytes = poses_.mirror.row_bytes(),
             .second_side = trails_ ? data_.pose_bytes() : 0,
             .seats = seats_ ? seats_->count() : 0,
             .slots = skeleton.slots(),
             .morph_groups = skeleton.morph_groups,
             .node_count = rig_.node_count(),
             .node_entries = skeleton.node_entries,
             .clip_count = count_of(data_.clips),
             .mask_count = count_of(data_.mask_names),
             .root_slot = data_.root_slot ? *data_.root_slot + 1 : 0,
             .handle = handle,
             .outgoing = outgoing_.mirror().address(),
             .kept_steps = kept_steps_ ? kept_steps_->mirror.address() : 0,
             .faults = commons_.faults->address()};
  record_address_ = keep_all(std::vector{record_});
}

void RigInstances::give_playback_to_gpu(std::uint32_t row) {
  if (kept_steps_) kept_steps_->prepare(row);
  outgoing_.give_to_gpu(row);
  if (kept_steps_) kept_steps_->enter(row);
}

void RigInstances::send_kept_step(std::uint32_t row) {
  const CrowdClock& clock = commons_.clock;
  if (stepped_[row].steps != clock.steps) return;
  auto& kept = kept_steps_->at<KeptStep>(row);
  kept = {{}, stepped_[row].layers, clock.before, clock.now, row_at(row).generation, {}};
  std::copy_n(stepped_outgoing(row), kept.outgoing.size(), kept.outgoing.begin());
  kept_steps_->mark(row, kept);
}

void RigInstances::fetch_kept_step(std::uint32_t row) {
  const auto kept = kept_steps_->read_now<KeptStep>(row, 0);
  if (!commons_.clock.is_step_of(kept, row_at(row))) return;
  outgoing_.set_step(row, commons_.clock.steps, kept.outgoing);
  stepped_[row] = {commons_.clock.steps, kept.layers};
}

Row RigInstances::spawn(const TgLayers& layers, const glm::mat3x4& placement, std::uint32_t owners) {
  const std::uint32_t index = roster_.prepare(characters_, lower_bytes);
  const bool keeps_stepped = kept_steps_.has_value();
  characters_.prepare(index);
  if (!seats_) poses_.prepare(index);
  if (trails_) trails_->prepare(index);
  if (keeps_stepped && index >= stepped_.size()) stepped_.resize(index + 1);
  if (index / 64 >= has_upper_layers_.size()) {
    newly_asked_.resize(index / 64 + 1);
    has_upper_layers_.resize(index / 64 + 1);
  }
  if ((owners & gpu_owns_playback) != 0) give_playback_to_gpu(index);

  characters_.enter(index);
  if (!seats_) poses_.enter(index);
  // A trail needs no clearing, because a character has no motion until the frame after its first pose.
  if (trails_) trails_->enter(index);
  if (keeps_stepped) stepped_[index] = {.steps = commons_.clock.steps};
  rows_ever_ = std::max(rows_ever_, index + 1);
  posed_at_.reset();

  const bool has_upper = (layers.at[lower_layers].control | layers.at[lower_layers + 1].control) != 0;
  const bool whole = has_upper || test_bit(has_upper_layers_.data(), index);
  has_upper_layers_[index / 64] &= ~bit_of(index);
  if (has_upper || (owners & gpu_owns_playback) != 0) note_upper_layers(index);
  auto& character = characters_.at<CharacterRow>(index);
  character.placement = placement;
  character.status = {.posed_frame = epoch_};
  for (std::uint32_t layer = 0; layer < lower_layers; ++layer) character.layers.at[layer] = layers.at[layer];
  if (whole) character.layers = layers;
  characters_.mark(index, character, whole ? sizeof character : lower_bytes);
  return roster_.take(index, owners);
}

bool RigInstances::destroy(Row row) noexcept {
  if (!roster_.contains(row)) return false;
  const bool played_on_gpu = (owners(row.index) & gpu_owns_playback) != 0;
  outgoing_.release(row.index, played_on_gpu);
  if (played_on_gpu && kept_steps_) kept_steps_->leave(row.index);
  roster_.release(row.index);
  characters_.leave(row.index);
  if (!seats_) poses_.leave(row.index);
  if (trails_) trails_->leave(row.index);
  return true;
}

void RigInstances::set_owners(std::uint32_t row, std::uint32_t owners) {
  const std::uint32_t taken_back = this->owners(row) & ~owners;
  auto& character = characters_.at<CharacterRow>(row);
  if ((taken_back & gpu_owns_placement) != 0) {
    characters_.fetch(row, character.placement);
    if (trails_) trails_->fetch(row, trails_->at<Trail>(row));
  }
  if ((taken_back & gpu_owns_playback) != 0) {
    characters_.fetch(row, character.layers);
    if (kept_steps_) fetch_kept_step(row);
    outgoing_.take_from_gpu(row, character.layers);
    if (kept_steps_) kept_steps_->leave(row);
    posed_at_.reset();
  }
  if ((owners & ~this->owners(row) & gpu_owns_playback) != 0) {
    give_playback_to_gpu(row);
    if (kept_steps_) send_kept_step(row);
    note_upper_layers(row);
  }
  roster_.set_owners(row, owners);
}

const TgLayers& RigInstances::stepped_layers(std::uint32_t row) const noexcept {
  const bool changed = !stepped_.empty() && stepped_[row].steps == commons_.clock.steps;
  return changed ? stepped_[row].layers : character(row).layers;
}

void RigInstances::write_placement(std::uint32_t row, const glm::mat3x4& placement, bool teleport) noexcept {
  glm::mat3x4& current = characters_.at<CharacterRow>(row).placement;
  if (trails_) {
    auto& trail = trails_->at<Trail>(row);
    const std::uint32_t frame = commons_.frame();
    if (teleport) {
      trails_->mark(row, trail.teleported_frame = frame);
    } else if (trail.moved_frame != frame) {
      // With the other stamp as it stands, so that this is one write.
      trail.placement = current;
      trail.moved_frame = frame;
      trails_->mark(row, trail);
    }
  }
  characters_.mark(row, current = placement);
}

void RigInstances::write_handover(std::uint32_t row, std::uint32_t index, const sampling::TgHandover& handover) {
  if (!stepped_.empty()) outgoing_.keep_step(row, commons_.clock.steps);
  outgoing_.write(row, index, handover);
  posed_at_.reset();
}

void RigInstances::write_layer(std::uint32_t row, std::uint32_t index, const TgLayer& layer) noexcept {
  TgLayers& layers = characters_.at<CharacterRow>(row).layers;
  if (!stepped_.empty() && stepped_[row].steps != commons_.clock.steps) stepped_[row] = {commons_.clock.steps, layers};
  const auto write = [&](auto& field, const auto& value) {
    if (field == value) return;
    characters_.mark(row, field = value);
    posed_at_.reset();
  };
  if (index >= lower_layers) note_upper_layers(row);
  TgLayer& current = layers.at[index];
  write(current.control, layer.control);
  write(current.weight, layer.weight);
  write(current.slope, layer.slope);
  write(current.rate, layer.rate);
  write(current.offset.x, layer.offset.x);
  write(current.offset.y, layer.offset.y);
  write(current.fade_end, layer.fade_end);
}

std::uint32_t RigInstances::end_row() const noexcept {
  const std::span<const std::uint32_t> pages = characters_.mirror.resident_pages();
  return pages.empty() ? 0 : std::min(rows_ever_, (pages.back() + 1) * character_page_rows);
}

RigView RigInstances::view() const noexcept {
  return std::bit_cast<RigView>(RigViewWords{end_row(), commons_.frame(), record_address_});
}

}  // namespace throng::detail
