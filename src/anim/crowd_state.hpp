#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "anim/herd.hpp"

namespace throng::detail {

[[nodiscard]] inline Row row_of(Character character) noexcept { return {character.row, character.generation}; }

struct CrowdState {
  struct Slot {
    std::unique_ptr<Herd> herd;
    std::uint32_t generation = 0;
  };
  struct Member {
    Herd& herd;
    const CharacterRow& row;
  };

  explicit CrowdState(Context& owner) : context(owner), store(owner), passes(owner) {}

  /// Null for a stale handle.
  [[nodiscard]] Herd* find(RigId rig) const noexcept {
    return rig.index < slots.size() && slots[rig.index].generation == rig.generation ? slots[rig.index].herd.get()
                                                                                     : nullptr;
  }
  /// These throw for one.
  [[nodiscard]] Herd& herd(RigId rig) const;
  [[nodiscard]] Member member(Character character) const;

  Context& context;
  BlobStore store;
  Passes passes;
  std::vector<Slot> slots;
  std::uint64_t clock = 0;
  double spare_ticks = 0;  ///< What rounding has kept from the clock: half a tick at most, either way.
};

}  // namespace throng::detail
