#include "anim/herd.hpp"

#include <algorithm>

namespace throng::detail {
namespace {

/// `ThrongRigView`.
struct RigViewWords {
  std::uint32_t rows;
  std::uint32_t epoch;
  DeviceAddress characters;
  DeviceAddress poses;
  DeviceAddress meshes;
  std::uint32_t pose_page_shift;
  std::uint32_t pose_bytes;
  std::uint32_t matrix_count;
  std::uint32_t part_count;
};

std::vector<glm::mat4> read_planes(Mirror& mirror, std::uint32_t row, std::size_t count) {
  std::vector<glm::vec4> planes(3 * count);
  mirror.read_now(row, 0, std::as_writable_bytes(std::span(planes)));
  std::vector<glm::mat4> matrices(count);
  for (std::size_t i = 0; i < count; ++i)
    matrices[i] = matrix_of({planes[i], planes[count + i], planes[2 * count + i]});
  return matrices;
}

}  // namespace

/// As pose.comp declares it.
struct Herd::Push {
  std::uint64_t clock;
  DeviceAddress characters;
  DeviceAddress poses;
  DeviceAddress skeleton;
  DeviceAddress clips;
  std::uint32_t first_row;
  std::uint32_t end_row;
  std::uint32_t batch;
  std::uint32_t abreast;
  std::uint32_t pose_page_shift;
  std::uint32_t pose_bytes;
  std::uint32_t tiles;
  std::uint32_t tile_slots;
  std::uint32_t morph_groups;
  std::uint32_t matrix_count;
  std::uint32_t palette;
};

Herd::Herd(Context& context, BlobStore& store, Passes& passes, Rig rig)
    : context_(context),
      rig_(std::move(rig)),
      data_(data_of(rig_)),
      plan_(passes.pose(data_)),
      database_(context),
      characters_(database_.table<CharacterRow>("characters of " + data_.subject, {.page_rows = character_page_rows})),
      poses_(context, result_options("the poses of " + data_.subject,
                                     pose_bytes(count_of(data_.skeleton.bindings), data_.skeleton.morph_groups))),
      reads_{poses_.use(Access::read), characters_.use(Access::read)} {
  skeleton_ = keep(store, data_.skeleton.blob);
  meshes_ = keep(store, data_.meshes.blob);
  if (!data_.clips.empty()) {
    std::vector<DeviceAddress> addresses;
    addresses.reserve(data_.clips.size());
    for (const Quads& clip : data_.clip_blobs) addresses.push_back(keep(store, clip));
    Quads directory;
    append(directory, addresses);
    clips_ = keep(store, directory);
  }
  pose_uses_ = reads_;
}

DeviceAddress Herd::keep(BlobStore& store, const Quads& content) {
  const BlobStore::Blob& blob = *blobs_.emplace_back(store.share(content));
  if (std::ranges::find(reads_, blob.use().resource, &Use::resource) == reads_.end()) reads_.push_back(blob.use());
  return blob.address();
}

Row Herd::spawn(const LayerStates& layers, const glm::mat3x4& placement) {
  const Row row = characters_.add({.layers = layers, .placement = placement, .birth_epoch = epoch_});
  const std::uint32_t page = row.index >> poses_.page_shift();
  try {
    if (page >= page_counts_.size()) page_counts_.resize(page + 1);
    if (page_counts_[page] == 0) {
      Page* resident = poses_.find_page(page);
      (resident != nullptr ? *resident : poses_.add_page(page)).vacant = false;
    }
  } catch (...) {
    characters_.remove(row);
    throw;
  }
  ++page_counts_[page];
  rows_ever_ = std::max(rows_ever_, row.index + 1);
  posed_at_.reset();
  return row;
}

void Herd::despawn(Row row) {
  characters_.remove(row);
  const std::uint32_t page = row.index >> poses_.page_shift();
  if (--page_counts_[page] == 0) poses_.vacate(*poses_.find_page(page));
}

void Herd::write_placement(Row row, const glm::mat3x4& placement) {
  characters_.patch(row, &CharacterRow::placement, placement);
}

void Herd::write_layer(Row row, std::uint32_t index, const LayerState& state) {
  using Words = std::array<std::uint32_t, sizeof(LayerState) / 4>;
  const auto before = std::bit_cast<Words>(characters_.get(row).layers[index]);
  const auto after = std::bit_cast<Words>(state);
  for (std::uint32_t word = 0; word < after.size(); ++word) {
    if (after[word] == before[word]) continue;
    characters_.patch_bytes(row, 4 * (index * count_of(after) + word), bytes_of(after[word]));
    posed_at_.reset();
  }
}

std::uint32_t Herd::end_row() const noexcept {
  const std::span<const std::uint32_t> pages = poses_.resident_pages();
  return pages.empty() ? 0 : std::min(rows_ever_, (pages.back() + 1) << poses_.page_shift());
}

Herd::Push Herd::push_for(std::uint64_t clock) const noexcept {
  const PackedSkeleton& skeleton = data_.skeleton;
  return {.clock = clock,
          .characters = characters_.address(),
          .poses = poses_.address(),
          .skeleton = skeleton_,
          .clips = clips_,
          .first_row = 0,
          .end_row = end_row(),
          .batch = plan_.batch,
          .abreast = plan_.abreast,
          .pose_page_shift = poses_.page_shift(),
          .pose_bytes = poses_.row_bytes(),
          .tiles = skeleton.tiles,
          .tile_slots = skeleton.tile_slots,
          .morph_groups = skeleton.morph_groups,
          .matrix_count = count_of(skeleton.bindings),
          .palette = skeleton.pose_palette};
}

void Herd::dispatch(const Push& push, Mirror& results) {
  pose_uses_.front() = results.use(Access::write);
  plan_.pipeline->dispatch(
      {.groups = divide_up(push.end_row - push.first_row, push.batch), .push = bytes_of(push), .uses = pose_uses_});
}

void Herd::pose(std::uint64_t clock) {
  if (size() == 0) return;
  dispatch(push_for(clock), poses_);
  ++epoch_;
  posed_at_ = clock;
}

void Herd::refresh(std::uint64_t clock) {
  if (posed_at_ != clock) pose(clock);
}

RigView Herd::view() const noexcept {
  return std::bit_cast<RigView>(RigViewWords{.rows = end_row(),
                                             .epoch = epoch_,
                                             .characters = characters_.address(),
                                             .poses = poses_.address(),
                                             .meshes = meshes_,
                                             .pose_page_shift = poses_.page_shift(),
                                             .pose_bytes = poses_.row_bytes(),
                                             .matrix_count = count_of(data_.skeleton.bindings),
                                             .part_count = count_of(data_.meshes.parts)});
}

std::vector<glm::mat4> Herd::read_matrices(std::uint32_t row) {
  return read_planes(poses_, row, data_.skeleton.bindings.size());
}

std::vector<glm::mat4> Herd::read_nodes(std::uint32_t row, std::uint64_t clock) {
  const std::uint32_t count = rig_.node_count();
  Mirror results(
      context_,
      {.name = "the nodes of " + data_.subject, .row_bytes = pose_bytes(count, 0), .page_rows = 1, .cpu_copy = false});
  results.add_page(0);
  Push push = push_for(clock);
  push.first_row = row;
  push.end_row = row + 1;
  push.palette = data_.skeleton.node_palette;
  push.matrix_count = count;
  push.morph_groups = 0;
  // Whatever the row, these lead to the start of the first page.
  push.poses = results.address();
  push.pose_page_shift = 31;
  push.pose_bytes = 0;
  dispatch(push, results);
  return read_planes(results, 0, count);
}

}  // namespace throng::detail
