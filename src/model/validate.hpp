#pragma once

#include "throng/model/model.hpp"

// The parts of `validate` that a call needs which reads no mesh.
namespace throng::detail {

/// The nodes' parents and transforms, and the skins.
void validate_skeleton(const Model& model);

/// The channels of a clip, which need not be among the model's own.
void validate_channels(const Model& model, const Clip& clip);

}  // namespace throng::detail
