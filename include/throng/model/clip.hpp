#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace throng {

enum class Interpolation { step, linear, cubic };

/// Keys over time. Before the first key and after the last, the curve holds that key's value.
struct Curve {
  Interpolation interpolation = Interpolation::linear;
  /// Seconds, finite and never decreasing. Keys that share a time make a jump: the last of them holds from then on.
  std::vector<float> times;
  /// The property's floats for each key. A cubic key has three such groups: in-tangent, value and out-tangent, with
  /// tangents in units a second.
  std::vector<float> values;
};

/// What a channel drives: 3 floats, 4 (x, y, z, w; of any length but zero), 3, or one for each morph target.
enum class Property { translation, rotation, scale, morph_weights };

struct Channel {
  std::uint32_t node = 0;
  Property property = Property::translation;
  Curve curve;
};

/// An animation, with at most one channel for each property of a node. What it leaves out stays at rest.
struct Clip {
  std::string name;
  std::vector<Channel> channels;
};

}  // namespace throng
