#include "anim/clip/clip_packing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>
#include <tuple>

#include "anim/clip/key_index.hpp"
#include "anim/data/limits.hpp"
#include "anim/data/sampling.hpp"

namespace throng::detail {
namespace {

using Times = std::vector<float>;

/// Whether the track is the same curve when it is given more keys.
bool can_resample(const Track& track) {
  return track.times.size() > 1 && track.interpolation != Interpolation::cubic &&
         std::ranges::adjacent_find(track.times) == track.times.end();
}

/// Orders tracks by content, so that a set finds those that are equal.
struct TrackOrder {
  bool operator()(const Track* a, const Track* b) const {
    const auto shape = [](const Track* track) { return std::tie(track->rotation, track->interpolation, track->times); };
    if (shape(a) != shape(b)) return shape(a) < shape(b);
    return std::memcmp(a->values.data(), b->values.data(), a->values.size() * sizeof(glm::vec4)) < 0;
  }
};

/// The times of a clip's frames, which the tracks that it carries share.
struct Timeline {
  Times times;
  bool has_every_key = false;

  [[nodiscard]] bool carries(const Track& track) const {
    return can_resample(track) && (has_every_key || track.times == times);
  }
};

/// All key times together, if frames at those are not much larger than the keys; or else the times most shared.
Timeline choose_timeline(std::span<const Track> tracks) {
  constexpr std::size_t max_growth = 4;
  constexpr std::size_t negligible_keys = 16'384;
  std::map<Times, std::size_t> users;
  std::size_t candidates = 0;
  std::size_t keys = 0;
  for (const Track& track : tracks) {
    if (!can_resample(track)) continue;
    ++users[track.times];
    ++candidates;
    keys += track.times.size();
  }
  Times all;
  for (const auto& [times, count] : users) all.insert(all.end(), times.begin(), times.end());
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  if (all.size() * candidates <= std::max(max_growth * keys, negligible_keys)) return {all, true};
  const auto& [times, count] = *std::ranges::max_element(users, {}, [](const auto& entry) { return entry.second; });
  return {count > 1 ? times : Times{}};
}

/// Writes one clip's blob, as sampling/cursor.glsl describes it.
class ClipPacker {
 public:
  ClipPacker(const PackedSkeleton& skeleton, double start, double end)
      : skeleton_(skeleton), first_tick_(ticks_of(start)), last_tick_(ticks_of(end)) {
    using namespace sampling;
    blob_.resize(tg_clip_tracks_quad + skeleton.slots() + skeleton.groups(), Quad(0));
    blob_[tg_clip_range_quad] = Quad(split(first_tick_), split(last_tick_ - first_tick_));
    for (uint quad = tg_plane_translations * skeleton.slots(); quad < skeleton.rest_quads(); ++quad)
      point(quad, quad, tg_track_at_rest);
  }

  void note_channel(const Track& track) {
    using namespace sampling;
    const uint plane = track.rest_quad / skeleton_.slots();
    if (plane >= tg_plane_morph_weights) return;
    blob_[tg_clip_tracks_quad + track.rest_quad % skeleton_.slots()].w |= 1u << (plane - tg_plane_translations);
  }

  void add_constant(const Track& track) {
    const glm::vec4& value = track.values.front();
    if (nearly_equal(value, std::bit_cast<glm::vec4>(skeleton_.blob[track.rest_quad]))) return;
    point(track.rest_quad, append(blob_, track.values), 0);
  }

  void add_frames(const Times& times, std::span<const Track* const> tracks) {
    align_to_line(blob_);
    for (std::uint32_t quad = count_of(blob_); const Track* track : tracks) {
      const std::uint32_t motion = track->interpolation == Interpolation::step ? 0 : sampling::tg_track_interpolated;
      point(track->rest_quad, quad++, sampling::tg_track_in_frames | motion);
    }
    blob_.reserve(blob_.size() + times.size() * tracks.size());
    for (const float time : times) {
      for (const Track* track : tracks) blob_.push_back(std::bit_cast<Quad>(value_at(*track, time)));
    }
    blob_[sampling::tg_clip_grid_quad].x = count_of(tracks);
  }

  /// What `add_curves` adds, less its padding.
  [[nodiscard]] std::uint64_t curve_bytes(const Times& timeline, std::span<const Track* const> tracks) const {
    std::uint64_t pairs = timeline.size() + grid_for(timeline, tracks).buckets * (1 + tracks.size());
    for (const Track* track : tracks) pairs += track->times.size() + 2 * (1 + track->values.size());
    return pairs * sizeof(glm::uvec2);
  }

  void add_curves(const Times& timeline, std::span<const Track* const> tracks) {
    std::vector<const Times*> columns{&timeline};
    for (const Track* track : tracks) columns.push_back(&track->times);
    std::uint32_t column = add_guide(grid_for(timeline, tracks), columns);
    const std::uint32_t frame_spans = add_spans(timeline);
    blob_[sampling::tg_clip_timeline_quad] = Quad(frame_spans, 0, column++, sampling::tg_curve_linear);
    for (std::uint32_t quad = append(blob_, Quads(tracks.size())); const Track* track : tracks) {
      const std::uint32_t spans = add_spans(track->times);
      const std::uint32_t values = append(blob_, track->values);
      blob_[quad] = Quad(spans, values, column++, static_cast<std::uint32_t>(track->interpolation));
      point(track->rest_quad, quad++, sampling::tg_track_own_curve);
    }
  }

  void add_duplicate(const Track& track, const Track& original) {
    track_word(track.rest_quad) = track_word(original.rest_quad);
  }

  /// An event fills a tick, so one at the very end goes in the last. A clip of no length has none.
  void add_events(const Clip& clip, std::span<const std::string> names) {
    const std::uint64_t duration = last_tick_ - first_tick_;
    Quads events;
    for (const ClipEvent& event : std::span(clip.events).first(duration > 0 ? clip.events.size() : 0)) {
      const std::uint64_t ticks = std::min(ticks_of(key_time(event.time)) - first_tick_, duration - 1);
      events.emplace_back(sampling::split(ticks), std::ranges::lower_bound(names, event.name) - names.begin(), 0);
    }
    std::ranges::sort(events, {}, [](const Quad& event) { return std::tie(event.y, event.x, event.z); });
    const std::uint32_t first = append(blob_, events);
    blob_[sampling::tg_clip_events_quad] = Quad(first, events.size(), clip.additive ? sampling::tg_layer_adds : 0, 0);
  }

  [[nodiscard]] Quads finish() && { return std::move(blob_); }

 private:
  /// Of the track that overrides `rest_quad`.
  std::uint32_t& track_word(std::uint32_t rest_quad) {
    using namespace sampling;
    const uint plane = std::min(rest_quad / skeleton_.slots(), tg_plane_morph_weights);
    const uint index = rest_quad - plane * skeleton_.slots();
    if (plane == tg_plane_morph_weights) return blob_[tg_clip_tracks_quad + skeleton_.slots() + index].x;
    return blob_[tg_clip_tracks_quad + index][static_cast<int>(plane - tg_plane_translations)];
  }

  void point(std::uint32_t rest_quad, std::uint32_t quad, std::uint32_t flags) {
    track_word(rest_quad) = quad << sampling::tg_track_flag_bits | flags;
  }

  /// This and `add_guide` return an index in pairs of words.
  std::uint32_t add_spans(const Times& times) {
    std::vector<glm::vec2> spans(times.size());
    for (std::size_t key = 0; key < times.size(); ++key) {
      spans[key] = {times[key], times[std::min(key + 1, times.size() - 1)]};
    }
    return 2 * append(blob_, spans);
  }

  [[nodiscard]] GuideGrid grid_for(const Times& timeline, std::span<const Track* const> tracks) const {
    std::size_t keys = timeline.size();
    for (const Track* track : tracks) keys += track->times.size();
    return guide_grid(sampling::tg_seconds_of(sampling::split(first_tick_)).rounded,
                      sampling::tg_seconds_of(sampling::split(last_tick_)).rounded,
                      static_cast<double>(keys) / static_cast<double>(1 + tracks.size()));
  }

  std::uint32_t add_guide(const GuideGrid& division, std::span<const Times* const> columns) {
    const auto [rate, first, buckets] = division;
    std::vector<glm::uvec2> guide;
    for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
      for (const Times* times : columns) {
        guide.emplace_back(key_at(*times, (first + bucket) / rate), key_at(*times, (first + bucket + 1) / rate));
      }
    }
    Quad& grid = blob_[sampling::tg_clip_grid_quad];
    grid = Quad(grid.x, columns.size(), std::bit_cast<glm::uvec2>(glm::vec2(rate, first)));
    return 2 * append(blob_, guide);
  }

  const PackedSkeleton& skeleton_;
  std::uint64_t first_tick_;
  std::uint64_t last_tick_;
  Quads blob_;
};

ClipInfo describe(const Clip& clip, std::string_view subject) {
  const TimeRange range = time_range(clip);
  const double start = key_time(range.start);
  const double end = key_time(range.end);
  if (std::max(-start, end) > max_key_seconds) {
    fail(ErrorCode::limit_exceeded, "{}: it runs from {:g} s to {:g} s; move its keys to within {} s of zero", subject,
         start, end, max_key_seconds);
  }
  return {.name = clip.name, .start = start, .duration = end - start, .additive = clip.additive};
}

}  // namespace

PackedClip pack_clip(const Clip& clip, std::span<const Track> tracks, const PackedSkeleton& skeleton,
                     std::span<const std::string> event_names, std::string_view subject) {
  ClipInfo info = describe(clip, subject);
  ClipPacker packer(skeleton, info.start, info.start + info.duration);
  const Timeline timeline = choose_timeline(tracks);
  std::vector<const Track*> in_frames;
  std::vector<const Track*> on_their_own;
  std::set<const Track*, TrackOrder> distinct;
  std::vector<std::pair<const Track*, const Track*>> duplicates;
  for (const Track& track : tracks) {
    packer.note_channel(track);
    if (track.times.size() == 1) {
      packer.add_constant(track);
    } else if (const auto [original, is_new] = distinct.insert(&track); !is_new) {
      duplicates.emplace_back(&track, *original);
    } else {
      (timeline.carries(track) ? in_frames : on_their_own).push_back(&track);
    }
  }
  const Times only_zero{0};
  const Times& frame_times = timeline.times.empty() ? only_zero : timeline.times;
  const std::uint64_t frame_bytes = timeline.times.size() * in_frames.size() * sizeof(Quad);
  check_limit(subject, "bytes of keys or more", frame_bytes + packer.curve_bytes(frame_times, on_their_own),
              max_blob_bytes);
  packer.add_frames(timeline.times, in_frames);
  packer.add_curves(frame_times, on_their_own);
  for (const auto& [track, original] : duplicates) packer.add_duplicate(*track, *original);
  packer.add_events(clip, event_names);
  Quads blob = std::move(packer).finish();
  check_limit(subject, "bytes of keys", bytes_in(blob), max_blob_bytes);

  info.frames = count_of(timeline.times);
  info.own_curves = count_of(on_their_own);
  info.gpu_bytes = bytes_in(blob);
  return {std::move(info), std::move(blob)};
}

}  // namespace throng::detail
