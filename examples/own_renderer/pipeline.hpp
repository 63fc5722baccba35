#pragma once

#include <filesystem>

#include "target.hpp"

/// Triangles with no vertex buffers, from a compiled vertex shader and the flat.frag.spv beside it.
VkPipeline make_pipeline(Device& device, const Target& target, VkPipelineLayout layout,
                         const std::filesystem::path& vertex_shader);
