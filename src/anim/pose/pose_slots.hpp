#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"

#include "mirror/mirror.hpp"

namespace throng::detail {

/// Lends a limited number of poses, on the GPU, to the characters that cullers see: `RigOptions::max_posed`. A
/// character keeps its slot for as long as it is seen, so that its pose can outlast a frame, for history and for
/// intervals.
class PoseSlots {
 public:
  /// Which characters keep their slots, besides those seen in this frame. Each has those of the one before it.
  enum class Keep : std::uint32_t {
    watched,      ///< For a pose that no cull is expected to follow.
    last_frames,  ///< Those that were seen in the frame before: for a pose that a cull may follow.
    all           ///< For a cull after the pose, which others may follow.
  };

  /// Gives `poses` a row for each slot.
  PoseSlots(Context& context, const RigOptions& options, Mirror& poses, const std::string& subject);

  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  /// A word a slot: one more than its character's row, or zero.
  [[nodiscard]] DeviceAddress holders() const noexcept { return words_.address(); }
  /// Like that address, it changes when the slots grow.
  [[nodiscard]] Use use() const noexcept { return words_.use(Access::read); }

  /// Frees the pose slots of characters that are gone or not to be kept, and gives free ones to those that are seen or
  /// watched. If the slots grow and are fewer than `characters`, it waits to learn whether they were enough, and adds
  /// what they lacked.
  void assign(const RigView& rig, Keep keep, std::uint32_t characters, DeviceAddress faults,
              std::span<const Use> rig_uses);

 private:
  void dispatch(const RigView& rig, Keep keep, bool giving, bool evicting, DeviceAddress faults) const;
  /// For `count` slots, of which the first have these holders and the others are free.
  [[nodiscard]] Buffer make_words(std::vector<std::uint32_t> holders, std::uint32_t count) const;

  Context& context_;
  Mirror& poses_;
  std::string name_;
  std::uint32_t count_;
  bool grows_;
  const Pipeline& pipeline_;
  Buffer words_;           // The holders, a stack of the free slots, its height, and how many characters found no slot.
  std::vector<Use> uses_;  // Kept for its memory alone.
};

}  // namespace throng::detail
