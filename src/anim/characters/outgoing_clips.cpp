#include "anim/characters/outgoing_clips.hpp"

#include <algorithm>

namespace throng::detail {

OutgoingClips::OutgoingClips(Context& context, const std::string& subject)
    : rows_(context, {.name = "the outgoing clips of " + subject,
                      .row_bytes = sizeof(OutgoingRow),
                      .page_rows = character_page_rows}) {}

void OutgoingClips::write(std::uint32_t row, std::uint32_t layer, const sampling::TgHandover& handover) {
  rows_.add(row);
  sampling::TgLayer* pair = &rows_.at<OutgoingRow>(row)[std::size_t{2} * layer];
  pair[0] = handover.older;
  pair[1] = handover.newer;
  rows_.mark(row, *pair, sizeof handover);
  last_end_ = std::max(last_end_, sampling::join(handover.newer.fade_end));
}

void OutgoingClips::give_to_gpu(std::uint32_t row) {
  rows_.add(row);
  ++on_gpu_;
}

void OutgoingClips::take_from_gpu(std::uint32_t row, const sampling::TgLayers& layers) {
  if (hands_over(layers)) {
    auto& clips = rows_.at<OutgoingRow>(row);
    rows_.fetch(row, clips);
    for (const sampling::TgLayer& clip : clips) last_end_ = std::max(last_end_, sampling::join(clip.fade_end));
  }
  --on_gpu_;
}

}  // namespace throng::detail
