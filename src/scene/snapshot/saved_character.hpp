#pragma once

#include <cstdint>

#include "throng/ecs/snapshot.hpp"

#include "anim/characters/character_image.hpp"
#include "scene/snapshot/rig_matching.hpp"

// A character in the form that docs/snapshots.md gives.
namespace throng::detail {
struct RigData;
}

namespace throng::detail::scene {

/// `numbers` is for a hash, which also leaves out what only drawing depends on.
void write_character(SnapshotWriter& writer, const CharacterImage& image, const RigRenumbering::RigEntry* numbers);

/// Reads the characters of one saved rig as those of a rig that the crowd has, and refuses what a row must not hold.
struct CharacterReader {
  [[nodiscard]] CharacterImage read(SnapshotReader& reader) const;

  const RigIdentity& saved;
  const RigRenumbering::RigEntry& numbers;
  const RigData& rig;
  std::uint64_t clock = 0;

 private:
  [[nodiscard]] LayerState read_layer_state(SnapshotReader& reader) const;
  [[nodiscard]] sampling::TgLayer read_layer(SnapshotReader& reader) const;
};

}  // namespace throng::detail::scene
