#pragma once

#include <vector>

#include "throng/model/model.hpp"

namespace throng::apps {

/// A skinned person about 1.8 m tall, who stands at the origin and faces +z. Its clips loop and stay in place: Walk,
/// Run, Idle, Wave and Cheer. Its materials are white but for their texture.
[[nodiscard]] Model make_figure();

/// For each of the figure's materials, the linear colours that suit it.
[[nodiscard]] std::vector<std::vector<glm::vec3>> figure_palettes();

}  // namespace throng::apps
