#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/db/database.hpp"

#include "anim/blob_store.hpp"
#include "anim/character_row.hpp"
#include "anim/passes.hpp"
#include "anim/playback.hpp"

namespace throng::detail {

/// One rig on the device, with its characters and their poses. A character's pose has the same row number as the
/// character, so there is nothing to allocate or look up for it.
class Herd {
 public:
  Herd(Context& context, BlobStore& store, Passes& passes, Rig rig);

  [[nodiscard]] const Rig& rig() const noexcept { return rig_; }
  [[nodiscard]] const RigData& data() const noexcept { return data_; }
  [[nodiscard]] std::uint32_t size() const noexcept { return characters_.size(); }
  /// Null if there is no such character.
  [[nodiscard]] const CharacterRow* find(Row row) const noexcept { return characters_.try_get(row); }
  [[nodiscard]] bool is_posed(const CharacterRow& character) const noexcept { return character.birth_epoch != epoch_; }

  Row spawn(const LayerStates& layers, const glm::mat3x4& placement);
  void despawn(Row row);
  void write_placement(Row row, const glm::mat3x4& placement);
  /// Writes those words of a layer that differ from what it has.
  void write_layer(Row row, std::uint32_t index, const LayerState& state);

  void pose(std::uint64_t clock);
  /// Does nothing if the poses are those of this clock and these layers already.
  void refresh(std::uint64_t clock);

  [[nodiscard]] RigView view() const noexcept;
  /// For reading.
  [[nodiscard]] std::span<const Use> uses() const noexcept { return reads_; }

  /// Both block, and give matrices before placement. The first reads a pose, and the second works out the nodes afresh.
  [[nodiscard]] std::vector<glm::mat4> read_matrices(std::uint32_t row);
  [[nodiscard]] std::vector<glm::mat4> read_nodes(std::uint32_t row, std::uint64_t clock);

 private:
  struct Push;

  DeviceAddress keep(BlobStore& store, const Quads& content);
  [[nodiscard]] std::uint32_t end_row() const noexcept;
  [[nodiscard]] Push push_for(std::uint64_t clock) const noexcept;
  void dispatch(const Push& push, Mirror& results);

  Context& context_;
  Rig rig_;
  const RigData& data_;
  PosePlan plan_;
  Database database_;  // Its own, so that the table goes when the rig does.
  Table<CharacterRow>& characters_;
  Mirror poses_;
  std::vector<std::uint32_t> page_counts_;  // Characters on each page of poses.
  std::uint32_t rows_ever_ = 0;

  std::vector<std::shared_ptr<const BlobStore::Blob>> blobs_;
  DeviceAddress skeleton_ = 0;
  DeviceAddress clips_ = 0;
  DeviceAddress meshes_ = 0;
  std::vector<Use> reads_;      // The poses first.
  std::vector<Use> pose_uses_;  // The same, but with the first to be written.

  std::uint32_t epoch_ = 0;
  std::optional<std::uint64_t> posed_at_;  // The clock, until layers change.
};

}  // namespace throng::detail
