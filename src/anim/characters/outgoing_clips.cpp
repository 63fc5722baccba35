#include "anim/characters/outgoing_clips.hpp"

#include <algorithm>

namespace throng::detail {

OutgoingClips::OutgoingClips(Context& context, const std::string& subject)
    : rows_(context, {.name = "the outgoing clips of " + subject,
                      .row_bytes = sizeof(OutgoingRow),
                      .page_rows = character_page_rows}) {}

void OutgoingClips::add_row(std::uint32_t row) {
  if (has_row(row)) return;
  if (row >= has_row_.size()) has_row_.resize(row + 1);
  rows_.prepare(row);
  rows_.enter(row);
  has_row_[row] = true;
}

void OutgoingClips::write(std::uint32_t row, std::uint32_t layer, const sampling::TgHandover& handover) {
  add_row(row);
  sampling::TgLayer* pair = &rows_.at<OutgoingRow>(row)[std::size_t{2} * layer];
  pair[0] = handover.older;
  pair[1] = handover.newer;
  rows_.mark(row, *pair, sizeof handover);
  last_end_ = std::max(last_end_, sampling::join(handover.newer.fade_end));
}

void OutgoingClips::keep_step(std::uint32_t row, std::uint64_t steps) {
  if (row >= stepped_.size()) stepped_.resize(row + 1);
  if (has_row(row) && stepped_[row].steps != steps) stepped_[row] = {steps, rows_.at<OutgoingRow>(row)};
}

void OutgoingClips::set_step(std::uint32_t row, std::uint64_t steps, const OutgoingRow& clips) {
  if (row >= stepped_.size()) stepped_.resize(row + 1);
  stepped_[row] = {steps, clips};
}

void OutgoingClips::give_to_gpu(std::uint32_t row) {
  add_row(row);
  ++on_gpu_;
}

void OutgoingClips::take_from_gpu(std::uint32_t row, const sampling::TgLayers& layers) {
  const auto hands_over = [](const sampling::TgLayer& layer) {
    return (layer.control & sampling::tg_layer_hands_over) != 0;
  };
  if (std::ranges::any_of(layers.at, hands_over)) {
    auto& clips = rows_.at<OutgoingRow>(row);
    rows_.fetch(row, clips);
    for (const sampling::TgLayer& clip : clips) last_end_ = std::max(last_end_, sampling::join(clip.fade_end));
  }
  --on_gpu_;
}

}  // namespace throng::detail
