#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "anim/characters/row_pages.hpp"
#include "anim/data/records.hpp"

namespace throng::detail {

/// The clips that a rig's characters are handing over from, as handover.glsl describes them. A character gets its row
/// at its first handover, or when the GPU gets its playback, since a shader cannot ask for memory.
class OutgoingClips {
 public:
  OutgoingClips(Context& context, const std::string& subject);

  [[nodiscard]] Mirror& mirror() noexcept { return rows_.mirror; }
  /// The CPU copy. Null if the character has no row.
  [[nodiscard]] sampling::TgOutgoing of(std::uint32_t row) const noexcept {
    return has_row(row) ? rows_.at<OutgoingRow>(row).data() : nullptr;
  }
  /// False if no layer of any character has an outgoing clip with a share.
  [[nodiscard]] bool may_show(std::uint64_t clock) const noexcept { return on_gpu_ != 0 || clock < last_end_; }

  void write(std::uint32_t row, std::uint32_t layer, const sampling::TgHandover& handover);
  /// Has `at_step` give what the row holds now, for as long as the clock has made this many steps.
  void keep_step(std::uint32_t row, std::uint64_t steps);
  /// The same for other clips than the row holds.
  void set_step(std::uint32_t row, std::uint64_t steps, const OutgoingRow& clips);
  [[nodiscard]] sampling::TgOutgoing at_step(std::uint32_t row, std::uint64_t steps) const noexcept {
    return row < stepped_.size() && stepped_[row].steps == steps ? stepped_[row].clips.data() : of(row);
  }

  /// These follow the owner of a character's playback. Taking it back blocks if one of `layers` hands over.
  void give_to_gpu(std::uint32_t row);
  void take_from_gpu(std::uint32_t row, const sampling::TgLayers& layers);
  void release(std::uint32_t row, bool on_gpu) noexcept {
    if (!has_row(row)) return;
    has_row_[row] = false;
    rows_.leave(row);
    on_gpu_ -= on_gpu ? 1 : 0;
  }

 private:
  struct Stepped {
    std::uint64_t steps = UINT64_MAX;
    OutgoingRow clips{};
  };

  [[nodiscard]] bool has_row(std::uint32_t row) const noexcept { return row < has_row_.size() && has_row_[row]; }
  void add_row(std::uint32_t row);

  RowPages rows_;
  std::vector<bool> has_row_;
  std::vector<Stepped> stepped_;
  std::uint32_t on_gpu_ = 0;
  std::uint64_t last_end_ = 0;  // Of the handovers that the CPU knows of.
};

}  // namespace throng::detail
