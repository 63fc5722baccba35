#include "stage/clip_chooser.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

namespace throng::apps {
namespace {

/// The clip with the shortest name that has `word` in it, in any letter case: "Walk" before "Walk_Backwards".
std::optional<std::uint32_t> plainest_clip(std::span<const ClipInfo> clips, std::string_view word) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  std::optional<std::uint32_t> best;
  for (std::uint32_t index = 0; index < clips.size(); ++index) {
    const std::string& name = clips[index].name;
    if (std::ranges::search(name, word, {}, lower).empty()) continue;
    if (!best || name.size() < clips[*best].name.size()) best = index;
  }
  return best;
}

}  // namespace

std::vector<std::uint32_t> crowd_clips(const Rig& rig) {
  constexpr std::pair<std::string_view, std::size_t> shares[] = {
      {"walk", 6}, {"run", 3}, {"wave", 1}, {"cheer", 1}, {"idle", 1}};
  std::vector<std::uint32_t> clips;
  for (const auto& [word, share] : shares) {
    if (const auto clip = plainest_clip(rig.clips(), word)) clips.insert(clips.end(), share, *clip);
  }
  if (clips.empty()) {
    clips.resize(std::min<std::size_t>(rig.clips().size(), 8));
    std::iota(clips.begin(), clips.end(), 0U);
  }
  return clips;
}

Palette light_tints() {
  return {{1, 1, 1},        {1, 0.8f, 0.68f},     {0.7f, 0.84f, 1}, {0.72f, 0.72f, 0.75f},
          {1, 0.93f, 0.7f}, {0.76f, 0.92f, 0.84f}};
}

std::array<Layer, 2> ClipChooser::next() {
  if (clips_.empty()) return {};
  if (std::exchange(first_, false)) return {Layer{.clip = clips_[0]}};

  const std::size_t main = random_.below(clips_.size());
  const float phase = random_.unit();
  const float pace = 1 + random_.within(0.15f);
  const double duration = rig_.clips()[clips_[main]].duration;
  const auto layer = [&](std::uint32_t clip, float weight) {
    const double own = rig_.clips()[clip].duration;
    const double in_step = duration > 0 ? std::min(own / duration, 100.0) : 1.0;
    return Layer{.clip = clip, .time = phase * own, .rate = pace * static_cast<float>(in_step), .weight = weight};
  };

  const auto differs = [&](std::uint32_t clip) { return clip != clips_[main]; };
  auto other =
      std::find_if(clips_.begin() + static_cast<std::ptrdiff_t>(random_.below(clips_.size())), clips_.end(), differs);
  if (other == clips_.end()) other = std::ranges::find_if(clips_, differs);
  if (other == clips_.end()) return {layer(clips_[main], 1)};
  const float blend = 0.02f + 0.16f * random_.unit();
  return {layer(clips_[main], 1 - blend), layer(*other, blend)};
}

}  // namespace throng::apps
