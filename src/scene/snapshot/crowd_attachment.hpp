#pragma once

#include <memory>
#include <span>

#include "mirror/attachment.hpp"
#include "scene/actors/actor_characters.hpp"
#include "scene/snapshot/rig_matching.hpp"

namespace throng::detail::scene {

/// Saves and loads a crowd with one world's snapshots: its clock, all its characters, and with a scene, which actor has
/// which. The crowd owns it, and it ends with either.
class CrowdAttachment final : public Attachment {
 public:
  /// Has the world save the crowd for as long as a scene lasts, and that scene's actors with it.
  class OfScene {
   public:
    OfScene(ecs::WorldAccess& world, CrowdState& crowd, ActorCharacters& actors);
    OfScene(const OfScene&) = delete;
    OfScene& operator=(const OfScene&) = delete;
    ~OfScene();

   private:
    CrowdAttachment& attachment_;
  };

  /// Finds or makes the one of this world and crowd. Throws if the world has loaded a crowd before it met one, since
  /// the ids of rigs could not be matched then.
  static CrowdAttachment& of(ecs::WorldAccess& world, CrowdState& crowd);
  CrowdAttachment(ecs::WorldAccess& world, CrowdState& crowd);

  void outlast_scenes() noexcept { outlasts_scenes_ = true; }

  [[nodiscard]] Content save(bool for_hash) override;
  void canonicalise(const Schema& type, std::span<std::byte> values) const override { canonical_.apply(type, values); }
  [[nodiscard]] std::unique_ptr<Restoration> prepare(const Content& content) override;
  [[nodiscard]] std::unique_ptr<Restoration> prepare_without(const Content& unused, bool keep) override;

 private:
  void count_wait(std::string_view who) const;

  ecs::WorldAccess& world_;
  CrowdState& crowd_;
  ActorCharacters* actors_ = nullptr;  // While there is a scene.
  bool outlasts_scenes_ = false;
  RigRenumbering canonical_;  // For the hash that is being taken.
};

}  // namespace throng::detail::scene
