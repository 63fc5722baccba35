#include "throng/scene/binding.hpp"

namespace throng {
namespace {

std::vector<Entity> read_entity_list(SnapshotReader& reader) {
  std::vector<Entity> entities;
  while (reader.remaining() != 0) entities.push_back(reader.read<Entity>());
  return entities;
}

}  // namespace

void ClipTargets::save(SnapshotWriter& writer) const { writer.write_bytes(std::as_bytes(std::span(entities))); }
ClipTargets ClipTargets::load(SnapshotReader& reader) { return {read_entity_list(reader)}; }

void Joints::save(SnapshotWriter& writer) const { writer.write_bytes(std::as_bytes(std::span(entities))); }
Joints Joints::load(SnapshotReader& reader) { return {read_entity_list(reader)}; }

}  // namespace throng
