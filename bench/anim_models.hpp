#pragma once

#include "throng/model/model.hpp"

namespace throng::bench {

enum class KeyTimes { shared, per_curve };

/// A skin of 64 joints, 15 deep, and two clips with 61 distinct linear keys on every translation, rotation and scale.
Model dense_model(KeyTimes times);

}  // namespace throng::bench
