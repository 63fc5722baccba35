// Rules of Vulkan that lavapipe and older validation layers let pass, checked on the words themselves.

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "throng/shader/compiler.hpp"

#include "support/errors.hpp"

namespace throng::test {
namespace {

/// The opcodes, storage classes and decorations are the SPIR-V specification's.
struct Survey {
  explicit Survey(std::span<const std::uint32_t> words) {
    for (words = words.subspan(5); !words.empty(); words = words.subspan(words[0] >> 16)) {
      note(words[0] & 0xFFFF, words.first(words[0] >> 16).subspan(1));
    }
  }

  void note(std::uint32_t op, std::span<const std::uint32_t> w) {
    const auto is_laid_out = [this](std::uint32_t type) { return laid_out.contains(type); };
    if ((op == 71 && w[1] == 6) || (op == 72 && w[2] == 35)) laid_out.insert(w[0]);  // ArrayStride, Offset
    if ((op == 28 || op == 30) && std::ranges::any_of(w.subspan(1), is_laid_out))
      laid_out.insert(w[0]);  // Array, struct
    if (op == 62 && w.size() == 4) store_alignments.insert(w[3]);
    if (op == 32) pointers[w[0]] = {w[1], w[2]};
    if (op == 43) constants.insert(w[1]);
    if (op == 59 && std::set{4u, 6u, 7u}.contains(w[2])) {  // A Workgroup, Private or Function variable
      ++(is_laid_out(pointers.at(w[0]).type) ? locals_with_layout : plain_locals);
    }
    if ((op == 65 || op == 66) && pointers.at(w[0]).storage == 9) {  // An access chain into push constants
      for (const std::uint32_t index : w.subspan(3)) ++(constants.contains(index) ? fixed_indices : varying_indices);
    }
  }

  struct Pointer {
    std::uint32_t storage;
    std::uint32_t type;
  };
  std::map<std::uint32_t, Pointer> pointers;
  std::set<std::uint32_t> constants;
  std::set<std::uint32_t> laid_out;
  std::set<std::uint32_t> store_alignments;
  int plain_locals = 0;
  int locals_with_layout = 0;
  int fixed_indices = 0;
  int varying_indices = 0;
};

Survey survey_of(const std::string& rest) {
  const std::string text = R"(#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;
struct Team { float speeds[4]; };
layout(buffer_reference, scalar) buffer Data { float values[4]; Team team; uint at[4]; };
layout(push_constant, scalar) uniform Push { Data data; float speeds[4]; Team teams[2]; mat2 turn; };
#define i data.at[gl_LocalInvocationID.x]
)" + rest;
  return Survey(ShaderCompiler({.folder = ""}).compile({.text = text}));
}

}  // namespace

TEST(Spirv, PushConstantsAreIndexedByConstantsAlone) {
  for (const std::string value : {"speeds[i]", "copy[i]", "teams[i].speeds[i + 1u]", "turn[i][i]"}) {
    const Survey survey = survey_of("void main() { const float copy[4] = speeds; data.values[0] = " + value + "; }");
    EXPECT_GT(survey.fixed_indices, 0) << value;
    EXPECT_EQ(survey.varying_indices, 0) << value;
  }
}

TEST(Spirv, LocalAndSharedVariablesHaveNoLayout) {
  const Survey survey = survey_of(R"(
      float first() { return data.values[0]; }
      void main() {
        const float start = data.values[i];
        Team team = teams[0];
        float local[4] = data.values;
        team.speeds[i] = local[i] = start + first();
        data.values = local;
        data.team = team;
      })");
  EXPECT_GT(survey.plain_locals, 0);
  EXPECT_EQ(survey.locals_with_layout, 0);
  const Survey shared = survey_of(R"(
      shared uint counts[4];
      void main() { const uint at = i; counts[at] = 1u; barrier(); data.at = counts; })");
  EXPECT_GT(shared.plain_locals, 0);
  EXPECT_EQ(shared.locals_with_layout, 0);
}

TEST(Spirv, AStructWithABoolIsStoredWithTheAlignmentThatItHas) {
  const Survey survey = survey_of(R"(
      struct Lamp { float radius; bool on; vec2 place; vec4 colour; };
      layout(buffer_reference, scalar, buffer_reference_align = 4) buffer LampAt { Lamp lamp; };
      void main() { LampAt(data).lamp = Lamp(speeds[0], true, vec2(1), vec4(2)); })");
  EXPECT_EQ(survey.store_alignments, std::set{4u});
}

TEST(Spirv, CheckingIndicesTakesAFunctionToCall) {
  ShaderCompiler compiler({.folder = ""});
  for (const std::string_view text : {"#version 460\nvoid main() {}",
                                      "#version 460\nuint throng_checked_index(uint a, uint b) { return a; }\n"
                                      "void main() { throng_checked_index(0u, 1u); }"}) {
    EXPECT_TRUE(fails([&] { (void)compiler.compile({.text = text, .check_indices = true}); },
                      ErrorCode::invalid_argument, {"throng_checked_index(const uint, const uint)"}));
  }
}

}  // namespace throng::test
