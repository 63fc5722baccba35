// How a herd's characters go into a snapshot, and come back to a herd that is new.

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "anim/crowd/rig_instances.hpp"
#include "gpu/gpu.hpp"

namespace throng::detail {
namespace {

bool is_handing_over(const TgLayer& layer) { return (layer.control & sampling::tg_layer_hands_over) != 0; }

/// The device's rows, read a page at a time for a walk by rising row.
template <class T>
class DevicePage {
 public:
  explicit DevicePage(Mirror& mirror) : mirror_(mirror) {}

  const T& at(std::uint32_t row) {
    if (const std::uint32_t first = row / character_page_rows * character_page_rows; rows_.empty() || first != first_) {
      rows_.resize(character_page_rows);
      mirror_.read_now(first_ = first, 0, std::as_writable_bytes(std::span(rows_)));
    }
    return rows_[row - first_];
  }

 private:
  Mirror& mirror_;
  std::uint32_t first_ = 0;
  std::vector<T> rows_;
};

}  // namespace

bool RigInstances::has_any_on_gpu() const noexcept {
  for (std::uint32_t row = 0, end = end_row(); row < end; ++row) {
    if (owners(row) != 0) return true;
  }
  return false;
}

void RigInstances::each_image(FunctionRef<void(CharacterImage&)> visit) {
  DevicePage<CharacterRow> characters(characters_.mirror);
  DevicePage<OutgoingRow> outgoing_rows(outgoing_.mirror());
  std::optional<DevicePage<KeptStep>> kept_steps;
  if (kept_steps_) kept_steps.emplace(kept_steps_->mirror);
  const bool lost = gpu_of(commons_.context).queue.lost();
  for (std::uint32_t row = 0, end = end_row(); row < end; ++row) {
    if (!row_at(row)) continue;
    CharacterImage image{.row = row_at(row), .owners = owners(row), .posed = has_met_pose(row)};
    image.asked = roster_.is_asked(row) || test_bit(newly_asked_.data(), row);
    const std::uint32_t on_device = lost ? 0 : image.owners;
    const bool played_there = (on_device & gpu_owns_playback) != 0;
    image.placement = ((on_device & gpu_owns_placement) != 0 ? characters.at(row) : character(row)).placement;
    image.now.layers = (played_there ? characters.at(row) : character(row)).layers;
    if (std::ranges::any_of(image.now.layers.at, is_handing_over)) {
      std::copy_n(played_there ? outgoing_rows.at(row).data() : outgoing(row), image.now.outgoing.size(),
                  image.now.outgoing.begin());
    }
    if (played_there && kept_steps && commons_.clock.is_step_of(kept_steps->at(row), image.row)) {
      image.stepped = {kept_steps->at(row).layers, kept_steps->at(row).outgoing};
      image.stepped_on_gpu = true;
    } else if (!stepped_.empty() && stepped_[row].steps == commons_.clock.steps) {
      image.stepped = {stepped_[row].layers};
      if (const TgOutgoing kept = stepped_outgoing(row)) {
        std::copy_n(kept, image.stepped->outgoing.size(), image.stepped->outgoing.begin());
      }
    }
    visit(image);
  }
}

std::unique_ptr<RigInstances> RigInstances::empty_twin() const {
  return std::make_unique<RigInstances>(commons_, rig_, options_, record_.handle);
}

void RigInstances::restore(const CharacterImage& image, const CrowdClock& clock) {
  const std::uint32_t row = image.row.index;
  roster_.aim_at(image.row);
  (void)spawn(image.now.layers, image.placement, image.owners);
  if (image.asked) roster_.set_asked(row);
  const auto write_outgoing = [&](const CharacterImage::Playing& playing) {
    for (std::uint32_t layer = 0; layer < max_layers; ++layer) {
      if (!is_handing_over(playing.layers.at[layer])) continue;
      const std::size_t older = std::size_t{2} * layer;
      outgoing_.write(row, layer, {playing.outgoing[older], playing.outgoing[older + 1]});
    }
  };
  if (kept_steps_ && image.stepped_on_gpu) {
    kept_steps_->mark(
        row, kept_steps_->at<KeptStep>(row) = {
                 image.stepped->outgoing, image.stepped->layers, clock.before, clock.now, image.row.generation, {}});
  }
  if (!stepped_.empty() && image.stepped && !image.stepped_on_gpu) {
    stepped_[row].layers = image.stepped->layers;
    write_outgoing(*image.stepped);
    outgoing_.keep_step(row, commons_.clock.steps);
  } else if (!stepped_.empty()) {
    stepped_[row].steps = commons_.clock.steps - 1;
  }
  write_outgoing(image.now);
}

}  // namespace throng::detail
