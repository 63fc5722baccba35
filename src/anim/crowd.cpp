#include "throng/anim/crowd.hpp"

#include <algorithm>
#include <cmath>

#include "throng/anim/skinner.hpp"

#include "anim/crowd_state.hpp"
#include "core/fail.hpp"

namespace throng {
namespace detail {
namespace {

/// Applies `change` to a layer as it is now, so that its time goes on from where it was.
template <class Change>
void change_layer(const CrowdState& crowd, Character character, std::uint32_t index, const Change& change) {
  const auto [herd, row] = crowd.member(character);
  const Playback playback(herd.data(), crowd.clock);
  playback.check_index(index);
  Layer layer = playback.decode(row.layers[index]);
  change(layer);
  herd.write_layer(row_of(character), index, playback.encode(layer));
}

}  // namespace

Herd& CrowdState::herd(RigId rig) const {
  Herd* found = find(rig);
  if (found == nullptr) {
    fail(ErrorCode::stale_handle, "rig {} (generation {}) is null, has been removed, or is not of this crowd",
         rig.index, rig.generation);
  }
  return *found;
}

CrowdState::Member CrowdState::member(Character character) const {
  Herd* owner = find(character.rig);
  const CharacterRow* row = owner != nullptr ? owner->find(row_of(character)) : nullptr;
  if (row == nullptr) {
    fail(ErrorCode::stale_handle,
         "character {} (generation {}) of rig {} is null, has been despawned, or is not of this crowd", character.row,
         character.generation, character.rig.index);
  }
  return {*owner, *row};
}

CrowdState& state_of(const Crowd& crowd) noexcept { return *crowd.state_; }

}  // namespace detail

using detail::CrowdState;
using detail::Herd;
using detail::Playback;
using detail::row_of;

Crowd::Crowd(Context& context) : state_(std::make_unique<CrowdState>(context)) {}
Crowd::Crowd(Crowd&&) noexcept = default;
Crowd& Crowd::operator=(Crowd&&) noexcept = default;
Crowd::~Crowd() = default;

RigId Crowd::add(const Rig& rig) {
  auto herd = std::make_unique<Herd>(state_->context, state_->store, state_->passes, rig);
  std::vector<CrowdState::Slot>& slots = state_->slots;
  auto slot = std::ranges::find_if(slots, [](const auto& one) { return !one.herd && one.generation != UINT32_MAX; });
  if (slot == slots.end()) slot = slots.emplace(slots.end());
  slot->herd = std::move(herd);
  return {static_cast<std::uint32_t>(slot - slots.begin()), ++slot->generation};
}

bool Crowd::remove(RigId rig) {
  if (state_->find(rig) == nullptr) return false;
  state_->slots[rig.index].herd.reset();
  return true;
}

const Rig& Crowd::rig(RigId rig) const { return state_->herd(rig).rig(); }

Character Crowd::spawn(RigId rig, const glm::mat4& placement, std::span<const Layer> layers) {
  Herd& herd = state_->herd(rig);
  const Playback playback(herd.data(), state_->clock);
  const Row row = herd.spawn(playback.encode(layers), playback.encode_placement(placement));
  return {rig, row.index, row.generation};
}

Result<Character> Crowd::try_spawn(RigId rig, const glm::mat4& placement, std::span<const Layer> layers) {
  return detail::attempt([&] { return spawn(rig, placement, layers); });
}

bool Crowd::despawn(Character character) {
  if (!contains(character)) return false;
  state_->find(character.rig)->despawn(row_of(character));
  return true;
}

bool Crowd::contains(Character character) const noexcept {
  const Herd* herd = state_->find(character.rig);
  return herd != nullptr && herd->find(row_of(character)) != nullptr;
}

std::uint64_t Crowd::size() const noexcept {
  std::uint64_t count = 0;
  for (const CrowdState::Slot& slot : state_->slots) count += slot.herd ? slot.herd->size() : 0;
  return count;
}

void Crowd::set_placement(Character character, const glm::mat4& placement) {
  Herd& herd = state_->member(character).herd;
  herd.write_placement(row_of(character), Playback(herd.data(), state_->clock).encode_placement(placement));
}

void Crowd::set_layer(Character character, std::uint32_t index, const Layer& layer) {
  detail::change_layer(*state_, character, index, [&](Layer& current) { current = layer; });
}

void Crowd::seek(Character character, std::uint32_t index, double time) {
  detail::change_layer(*state_, character, index, [=](Layer& layer) { layer.time = time; });
}

void Crowd::set_rate(Character character, std::uint32_t index, float rate) {
  detail::change_layer(*state_, character, index, [=](Layer& layer) { layer.rate = rate; });
}

void Crowd::set_playing(Character character, std::uint32_t index, bool playing) {
  detail::change_layer(*state_, character, index, [=](Layer& layer) { layer.playing = playing; });
}

void Crowd::set_looping(Character character, std::uint32_t index, bool looping) {
  detail::change_layer(*state_, character, index, [=](Layer& layer) { layer.looping = looping; });
}

void Crowd::set_weight(Character character, std::uint32_t index, float weight) {
  const auto [herd, row] = state_->member(character);
  const Playback playback(herd.data(), state_->clock);
  playback.check_index(index);
  playback.check_weight(weight);
  detail::LayerState layer = row.layers[index];
  layer.weight = weight;
  herd.write_layer(row_of(character), index, layer);
}

glm::mat4 Crowd::placement(Character character) const {
  return detail::matrix_of(state_->member(character).row.placement);
}

std::array<Layer, max_layers> Crowd::layers(Character character) const {
  const auto [herd, row] = state_->member(character);
  const Playback playback(herd.data(), state_->clock);
  std::array<Layer, max_layers> result;
  for (std::size_t index = 0; index < max_layers; ++index) result[index] = playback.decode(row.layers[index]);
  return result;
}

void Crowd::advance(double seconds) {
  constexpr double lifetime_seconds = 2e9;
  const double left = lifetime_seconds - static_cast<double>(state_->clock) / detail::ticks_a_second;
  if (!(seconds >= 0 && seconds <= left)) {
    detail::fail(ErrorCode::invalid_argument, "a crowd's clock cannot advance by {} s; give from 0 to {:.3g}", seconds,
                 left);
  }
  const double ticks = seconds * detail::ticks_a_second + state_->spare_ticks;
  const double whole = std::floor(ticks + 0.5);
  state_->clock += static_cast<std::uint64_t>(whole);
  state_->spare_ticks = ticks - whole;
}

void Crowd::pose() {
  for (const CrowdState::Slot& slot : state_->slots) {
    if (slot.herd) slot.herd->pose(state_->clock);
  }
}

Result<> Crowd::try_pose() {
  return detail::attempt([this] { pose(); });
}

RigView Crowd::view(RigId rig) const { return state_->herd(rig).view(); }
std::span<const Use> Crowd::uses(RigId rig) const { return state_->herd(rig).uses(); }

Pose Crowd::read_pose(Character character) {
  Herd& herd = state_->member(character).herd;
  herd.refresh(state_->clock);
  Skinner skinner(*this, character.rig);
  skinner.skin({&character, 1});
  Pose result{.nodes = herd.read_nodes(character.row, state_->clock), .vertices = skinner.read(0)};
  const glm::mat4 place = placement(character);
  for (glm::mat4& node : result.nodes) node = place * node;
  return result;
}

std::vector<glm::mat4> Crowd::read_skin_matrices(Character character, std::uint32_t skin) {
  Herd& herd = state_->member(character).herd;
  const std::vector<detail::SkinRange>& skins = herd.data().skeleton.skins;
  if (skin >= skins.size()) {
    detail::fail(ErrorCode::out_of_range, "{}: there is no skin {}; it has {}", herd.data().subject, skin,
                 skins.size());
  }
  herd.refresh(state_->clock);
  const std::vector<glm::mat4> all = herd.read_matrices(character.row);
  const auto first = all.begin() + skins[skin].first;
  return {first, first + skins[skin].count};
}

}  // namespace throng
