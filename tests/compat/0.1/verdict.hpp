#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <throng/gpu/pipeline.hpp>
#include <throng/mirror/transfer.hpp>

#include "compat.hpp"

namespace compat {

/// Runs each stage of a shader that includes verdict.glsl. `Push` starts with the address `verdict`.
template <class Push>
void expect_shader_passes(throng::Context& gpu, const std::string& shader, Push push, std::vector<throng::Use> uses) {
  throng::Buffer verdict(gpu, {.size = 8});
  push.verdict = verdict.address();
  uses.push_back(verdict.use(throng::Access::write));
  constexpr std::uint32_t unfinished = 2;
  std::array<std::uint32_t, 2> words{0, unfinished};
  for (std::uint32_t stage = 0; words[0] == 0 && words[1] == unfinished; ++stage) {
    const throng::Pipeline pipeline(gpu, {.spirv = spirv_of(shader), .constants = {&stage, 1}});
    verdict.fill(0);
    pipeline.dispatch({.groups = 1, .push = throng::bytes_of(push), .uses = uses});
    throng::read_now(verdict, throng::writable_bytes_of(words));
  }
  EXPECT_EQ(words[0], 0u) << "is the line of the shader that failed";
  EXPECT_EQ(words[1], 1u) << "the shader did not finish";
}

}  // namespace compat
