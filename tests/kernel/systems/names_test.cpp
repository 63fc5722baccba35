#include <array>
#include <string>
#include <vector>

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"
#include "throng/kernel/glsl_kernel.hpp"
#include "throng/kernel/render.hpp"
#include "throng/mirror/transfer.hpp"
#include "throng/shader/compiler.hpp"

#include "awkward.kernels.hpp"
#include "kernel/systems/fixture.hpp"

namespace game {
namespace {

using KernelNames = OnTheGpu;

TEST_F(KernelNames, AnyWillDoForAKernelsTypesAndVariables) {
  const Entity entity = world.spawn(awkward::value{}, awkward::at{20}, awkward::uniform{});
  const SharedArray<awkward::value> array(world, "in \"*/\n", 1, {1});
  world.run(awkward::kernels::main, on_gpu, array, awkward::at{300});
  EXPECT_EQ(world.get<awkward::value>(entity).in, 1321);
  EXPECT_EQ(world.get<awkward::value>(entity).sample, awkward::out::gl_Position);
  EXPECT_EQ(world.resource<awkward::words>().gl_Layer, 1321);
  EXPECT_EQ(world.get<awkward::words>(entity).gl_Layer, 7);
  EXPECT_FALSE(world.has<awkward::uniform>(entity));
}

TEST_F(KernelNames, RawGlslSpellsThemByTheRuleOfTables) {
  const Entity entity = world.spawn(awkward::value{}, awkward::at{20});
  const GlslKernel<awkward::value&, Lookup<awkward::at>, Entity, Commands> kernel({
      .name = "a \"b\"\n*/ é",
      .parameters = {"in", "buffer", "gl_self", "two__words"},
      .body = R"(
        in_ = value_(throng_get(buffer_, n_gl_self).buffer_ + in_.sample_, out_gl_Position);
        throng_begin_add(two_words, n_gl_self);
        throng_put(two_words, uniform_(0u));)",
      .components = {world.component<awkward::uniform>()},
  });
  world.run(kernel, on_gpu);
  EXPECT_EQ(world.get<awkward::value>(entity).in, 23);
  EXPECT_EQ(world.get<awkward::value>(entity).sample, awkward::out::gl_Position);
  EXPECT_TRUE(world.has<awkward::uniform>(entity));
}

TEST_F(KernelNames, AnyWillDoForARenderQueryAndItsTerms) {
  world.spawn(awkward::value{40}, awkward::uniform{});
  const RenderQuery query = render_query<awkward::value, Optional<awkward::uniform>>("_in */\n");
  const std::string text = "#version 460\nlayout(push_constant) uniform Push { uvec2 batch; uvec2 answer; } push;\n" +
                           render_glsl(query, "push.batch") + R"(
      void main() {
        const value_ first = _in_get_value(0u);
        ThrongWords(push.answer).at[0] = first.in_ + uint(_in_has_uniform(0u)) + _in_size();
      })";
  RenderSystem system(world, query);
  Buffer answer(gpu, {.size = sizeof(int)});
  const RenderBatch batch = system.prepare();
  std::vector<Use> uses(batch.uses.begin(), batch.uses.end());
  uses.push_back(answer.use(Access::write));
  const std::array push{batch.address, answer.address()};
  Pipeline(gpu, {.spirv = shader_compiler(gpu).compile({.name = "look", .text = text})})
      .dispatch({.groups = 1, .push = bytes_of(push), .uses = uses});
  int seen = 0;
  read_now(answer, writable_bytes_of(seen));
  EXPECT_EQ(seen, 42);
}

}  // namespace
}  // namespace game
