#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/gpu/buffer.hpp"

#include "anim/pose/pipeline_set.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail {

/// A limited number of poses, which the GPU lends to the characters that cullers see. A character keeps its seat for as
/// long as it is seen, so that its pose can outlast a frame, for history and for intervals.
class PoseSlots {
 public:
  /// Which characters keep their seats. Each has those of the one before it.
  enum class Keep : std::uint32_t {
    only_seen,    ///< In this frame. It is for `assign` itself, when seats that cannot grow run short.
    watched,      ///< For a pose that no cull is expected to follow.
    last_frames,  ///< Those that were seen in the frame before: for a pose that a cull may follow.
    all           ///< For a cull after the pose, which others may follow.
  };

  /// Gives `poses` a row for each seat.
  PoseSlots(Context& context, PipelineSet& pipelines, const RigOptions& options, Mirror& poses,
            const std::string& subject);

  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  /// A word a seat: one more than its character's row, or zero.
  [[nodiscard]] DeviceAddress holders() const noexcept { return words_.address(); }
  /// Like that address, it changes when the seats grow.
  [[nodiscard]] Use use() const noexcept { return words_.use(Access::read); }

  /// Frees the seats of characters that are gone or not to be kept, and gives free ones to those that are seen or
  /// watched. If the seats grow and are fewer than `characters`, it waits to learn whether they were enough, and adds
  /// what they lacked.
  void assign(const RigView& rig, Keep keep, std::uint32_t characters, DeviceAddress faults,
              std::span<const Use> rig_uses);

 private:
  void dispatch(const RigView& rig, Keep keep, bool giving, DeviceAddress faults) const;
  /// For `count` seats, of which the first have these holders and the others are free.
  [[nodiscard]] Buffer make_words(std::vector<std::uint32_t> holders, std::uint32_t count) const;

  Context& context_;
  Mirror& poses_;
  std::string name_;
  std::uint32_t count_;
  bool grows_;
  const Pipeline& pipeline_;
  Buffer words_;           // The holders, a stack of the free seats, its height, and how many characters found no seat.
  std::vector<Use> uses_;  // Kept for its memory alone.
};

}  // namespace throng::detail
