#pragma once

#include <throng/kernel/render.hpp>

#include "confetti.hpp"

/// What confetti.vert reads. The build generates its GLSL from this, and the program its render system.
inline throng::RenderQuery confetti_query() { return throng::render_query<Flake, throng::Optional<Tint>>("confetti"); }
