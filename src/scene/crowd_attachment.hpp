#pragma once

#include <memory>
#include <span>

#include "mirror/attachment.hpp"
#include "scene/cast.hpp"
#include "scene/rig_matching.hpp"

namespace throng::detail::scene {

/// A scene's part in its world's snapshots: the crowd's clock, all its characters, and which actor has which.
class CrowdAttachment final : public Attachment {
 public:
  /// Throws if the world has loaded a crowd before it had a scene, since the ids of rigs could not be matched then.
  CrowdAttachment(ecs::WorldState& world, CrowdState& crowd, Cast& cast);
  ~CrowdAttachment() override;

  [[nodiscard]] Content save(bool for_hash) override;
  void canonicalise(const Schema& type, std::span<std::byte> values) const override { canonical_.apply(type, values); }
  [[nodiscard]] std::unique_ptr<Restoration> prepare(const Content& content) override;

 private:
  void count_wait(std::string_view who) const;

  ecs::WorldState& world_;
  CrowdState& crowd_;
  Cast& cast_;
  RigRenumbering canonical_;  // For the hash that is being taken.
};

}  // namespace throng::detail::scene
