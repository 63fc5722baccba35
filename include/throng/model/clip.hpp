#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace throng {

enum class Interpolation { step, linear, cubic };

/// Keys over time. Before the first key and after the last, the curve holds that key's value.
struct Curve {
  Interpolation interpolation = Interpolation::linear;
  /// Seconds, finite and never decreasing. Keys that share a time make a jump: the last of them holds from then on.
  std::vector<float> times{};
  /// The property's floats for each key. A cubic key has three such groups: in-tangent, value and out-tangent, with
  /// tangents in units a second.
  std::vector<float> values{};
};

/// What a channel drives: 3 floats, 4 (x, y, z, w; of any length but zero), 3, or one for each morph target.
enum class Property { translation, rotation, scale, morph_weights };

/// Drives one property of one node by a curve.
struct Channel {
  std::uint32_t node = 0;
  Property property = Property::translation;
  Curve curve{};
};

/// A moment of a clip that gameplay wants to hear of, such as a footfall.
struct ClipEvent {
  std::string name{};
  float time = 0;  ///< As the curves count it, from the clip's start to its end.
};

/// An animation, with at most one channel for each property of a node. What it leaves out stays at rest.
struct Clip {
  std::string name{};
  std::vector<Channel> channels{};
  /// The stretch of the curves' time that it plays. By default from zero, as in glTF, or from an earlier key, to the
  /// latest key.
  std::optional<float> start{};
  std::optional<float> end{};
  std::vector<ClipEvent> events{};
  /// It is not blended with other clips: how it differs from the rest pose is added to their blend.
  bool additive = false;
};

struct TimeRange {
  float start = 0;
  float end = 0;
};

/// With the defaults filled in. A default never lies beyond the other end.
[[nodiscard]] TimeRange time_range(const Clip& clip) noexcept;

}  // namespace throng
