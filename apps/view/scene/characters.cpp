#include "view/scene/characters.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include <glm/common.hpp>

#include "throng/gpu/context.hpp"

#include "stage/clip_chooser.hpp"

namespace throng::apps {

THRONG_FIELDS(Place, position, heading, scale);

/// The component that says what a character plays. A number that is not one of the rig's clips plays nothing.
struct Playback {
  std::int32_t clip = -1;
  std::int32_t second_clip = -1;
  float blend = 0;
  float pace = 1;
  Bool playing = true;

  friend bool operator==(const Playback&, const Playback&) = default;
};
THRONG_FIELDS(Playback, clip, second_clip, blend, pace, playing);

/// The component that ties an entity to its character, and keeps what the crowd was last told of it.
struct CrowdLink {
  Character character;
  Place place;
  Playback playback;
};
THRONG_COMPONENT(CrowdLink);

struct Picked {};
THRONG_COMPONENT(Picked);

namespace {

/// A schedule apart from the simulation's, because edits are passed on while that is paused too.
constexpr const char* staging = "staging";

Playback playback_of(const std::array<Layer, 2>& usual, const ClipChoice& choice) {
  const auto number = [](std::optional<std::uint32_t> clip) { return clip ? static_cast<std::int32_t>(*clip) : -1; };
  Playback playback{.clip = number(choice.clip ? choice.clip : usual[0].clip), .pace = usual[0].rate};
  if (choice.second_clip) {
    playback.second_clip = number(choice.second_clip);
    playback.blend = choice.blend;
  } else if (!choice.clip && usual[1].clip) {
    playback.second_clip = number(usual[1].clip);
    playback.blend = usual[1].weight;
  }
  return playback;
}

/// Layers that go on from as far through their clips as `before` is through its own, and keep in step. Whatever was
/// typed into `playback`, the crowd accepts them.
std::array<Layer, 2> layers_of(const Rig& rig, const Playback& playback, const Layer& before) {
  const auto clip_of = [&](std::int32_t number) -> std::optional<std::uint32_t> {
    if (number < 0 || number >= std::ssize(rig.clips())) return std::nullopt;
    return static_cast<std::uint32_t>(number);
  };
  const auto length = [&](std::optional<std::uint32_t> clip) { return clip ? rig.clips()[*clip].duration : 0.0; };
  const double phase = length(before.clip) > 0 ? before.time / length(before.clip) : 0;
  const double lead = length(clip_of(playback.clip));
  const auto layer = [&](std::optional<std::uint32_t> clip, float weight) {
    const double rate = playback.pace * (lead > 0 ? length(clip) / lead : 1);
    return Layer{.clip = clip,
                 .time = phase * length(clip),
                 .rate = static_cast<float>(std::clamp(rate, -1000.0, 1000.0)),
                 .weight = weight,
                 .playing = playback.playing};
  };
  const float blend = std::clamp(playback.blend, 0.0f, 1.0f);
  return {layer(clip_of(playback.clip), 1 - blend), layer(clip_of(playback.second_clip), blend)};
}

Place within_reason(const Place& place) {
  constexpr float most = 1e5f;
  return {glm::clamp(place.position, -most, most), place.heading, std::clamp(place.scale, -most, most)};
}

}  // namespace

Characters::Characters(Context& context, World& world, const Model& model, const Rig& rig, std::uint32_t count)
    : context_(context),
      world_(world),
      clips_(crowd_clips(rig)),
      formation_(model, rig, clips_),
      crowd_(context),
      rig_(crowd_.add_rig(rig, {.history = true})) {
  add_systems();
  resize(count);
}

// A change is known by the chunk, so each system looks for the rows that really differ, and only those are uploaded.
void Characters::add_systems() {
  const SystemOptions options{.schedule = staging, .parallel = false};
  world_.add_system(
      "place",
      [this](CrowdLink& link, const Place& place, Changed<Place>) {
        if (std::exchange(link.place, place) == place) return;
        crowd_.set_placement(link.character, formation_.placement(within_reason(place)));
        needs_pose_ = true;
      },
      options);
  world_.add_system(
      "play",
      [this](CrowdLink& link, const Playback& playback, Changed<Playback>) {
        if (std::exchange(link.playback, playback) == playback) return;
        const std::array<Layer, 2> layers = layers_of(crowd_.rig(rig_), playback, crowd_.layers(link.character)[0]);
        for (const std::uint32_t index : {0U, 1U}) crowd_.set_layer(link.character, index, layers[index]);
        needs_pose_ = true;
      },
      options);
}

void Characters::resize(std::uint32_t count) {
  if (count > size()) grow(count);
  for (; size() > count; members_.pop_back()) {
    crowd_.destroy(world_.get<CrowdLink>(members_.back()).character);
    world_.destroy(members_.back());
  }
  needs_pose_ = true;
}

void Characters::grow(std::uint32_t count) {
  const Rig& rig = crowd_.rig(rig_);
  const MemoryUse memory = context_.memory();
  const std::uint64_t each = 2 * rig.memory().per_character;  // With its history.
  const std::uint64_t most = size() + (memory.budget_bytes - memory.used_bytes) / each;
  if (count > most) {
    throw Error(ErrorCode::limit_exceeded, fmt::format("{}: '{}' has no room for {} characters; ask for fewer than {}",
                                                       rig.name(), context_.device().name, count, most));
  }
  members_.reserve(count);
  ClipChooser chooser(rig, clips_);
  std::uint32_t passed = 0;
  formation_.for_each_place(count, [&](const Place& place) {
    const std::array<Layer, 2> usual = chooser.next();
    if (passed++ < size()) return;
    const Playback playback = playback_of(usual, choice_);
    const Character character = crowd_.spawn(rig_, formation_.placement(place), layers_of(rig, playback, usual[0]));
    members_.push_back(world_.spawn(place, playback, CrowdLink{character, place, playback}));
  });
}

void Characters::play(const ClipChoice& choice) {
  if (std::exchange(choice_, choice) == choice) return;
  ClipChooser chooser(crowd_.rig(rig_), clips_);
  for (const Entity member : members_) world_.set(member, playback_of(chooser.next(), choice));
}

void Characters::update(double seconds) {
  world_.step(staging);
  crowd_.advance(seconds);
  if (std::exchange(needs_pose_, false) || seconds > 0) crowd_.pose();
}

void Characters::pick(std::optional<std::uint32_t> row) {
  if (world_.contains(picked_)) world_.remove<Picked>(picked_);
  picked_ = {};
  world_.each([&](Entity entity, const CrowdLink& link) {
    if (link.character.row == row) picked_ = entity;
  });
  if (picked_) world_.add(picked_, Picked{});
}

std::optional<Characters::Member> Characters::picked() const {
  if (!world_.contains(picked_)) return std::nullopt;
  return Member{picked_, world_.get<CrowdLink>(picked_).character.row, within_reason(world_.get<Place>(picked_))};
}

}  // namespace throng::apps
