#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "throng/anim/crowd.hpp"
#include "throng/ecs/world.hpp"

#include "stage/formation.hpp"

namespace throng::apps {

/// What all the characters are told to play.
struct ClipChoice {
  std::optional<std::uint32_t> clip;  ///< By default, each has one of those that suit a crowd.
  std::optional<std::uint32_t> second_clip;
  float blend = 0.5f;  ///< The second clip's share.

  friend bool operator==(const ClipChoice&, const ClipChoice&) = default;
};

/// Keeps the viewer's crowd, with an entity for each character. Two systems pass changes to its components on to the
/// crowd, so whatever edits those, the controls or the inspector, is seen.
class Characters {
 public:
  Characters(Context& context, World& world, const Model& model, const Rig& rig, std::uint32_t count);
  Characters(const Characters&) = delete;
  Characters& operator=(const Characters&) = delete;

  [[nodiscard]] Crowd& crowd() noexcept { return crowd_; }
  [[nodiscard]] RigId rig() const noexcept { return rig_; }
  [[nodiscard]] const Formation& formation() const noexcept { return formation_; }

  [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(members_.size()); }
  /// Adds or removes characters at the back. Throws, and changes nothing, if the device has no room for so many.
  void resize(std::uint32_t count);
  void play(const ClipChoice& choice);

  /// Moves the clock, and poses the characters if that or anything else has changed them.
  void update(double seconds);

  struct Member {
    Entity entity;
    std::uint32_t row = 0;  ///< In the crowd.
    Place place;
  };
  /// Picks the character in this row of the crowd, or nobody.
  void pick(std::optional<std::uint32_t> row);
  [[nodiscard]] std::optional<Member> picked() const;

 private:
  void add_systems();
  void grow(std::uint32_t count);

  Context& context_;
  World& world_;
  std::vector<std::uint32_t> clips_;
  Formation formation_;
  Crowd crowd_;
  RigId rig_;
  ClipChoice choice_;
  std::vector<Entity> members_;  // In the formation's order.
  Entity picked_;
  bool needs_pose_ = false;
};

}  // namespace throng::apps
