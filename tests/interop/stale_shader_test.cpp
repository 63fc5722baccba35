#include <regex>

#include "throng/gpu/shader_check.hpp"
#include "throng/kernel/render.hpp"

#include "interop/coins.hpp"
#include "render_kernels.kernels.hpp"

namespace throng::test {
namespace {

struct Duo {
  int a = 0;
  int b = 0;
};
THRONG_FIELDS(Duo, a, b);

/// Shaders are optimised as `glslc -O` does it, which strips their names.
class StaleShaders : public GpuTest {
 protected:
  static Schema pair_of(const char* name, const char* first, const char* second, Scalar type = Scalar::int32) {
    return Schema::structure(name, {{first, Schema::scalar(type)}, {second, Schema::scalar(type)}});
  }
  static std::string pairs_glsl(const Schema& schema, std::uint32_t page_rows = 64) {
    return table_glsl("pairs", schema, {.address = "push.data", .access = Access::write}, {.page_rows = page_rows});
  }

  std::vector<std::uint32_t> compile(const std::string& accessors, const std::string& body) {
    return shader_compiler(gpu).compile(
        {.text = "#version 460\nlayout(push_constant) uniform Push { uvec2 data; uvec2 answer; } push;\n" + accessors +
                 "\nvoid answer(uint word) { ThrongWords(push.answer).at[0] = word; }\nvoid main() { " + body + " }"});
  }

  /// Returns what the shader gave to `answer`.
  std::uint32_t run(const std::string& accessors, const std::string& body, DeviceAddress data,
                    std::span<const Use> data_uses) {
    std::vector<Use> uses(data_uses.begin(), data_uses.end());
    uses.push_back(answer.use(Access::write));
    const DeviceAddress push[] = {data, answer.address()};
    Pipeline(gpu, {.name = "old", .spirv = compile(accessors, body)})
        .dispatch({.groups = 1, .push = bytes_of(push), .uses = uses});
    std::uint32_t word = 0;
    read_now(answer, writable_bytes_of(word));
    return word;
  }
  std::uint32_t run_on_pairs(const std::string& accessors, const std::string& body) {
    return run(accessors, body, pairs.address(), std::array{pairs.use(Access::write)});
  }

  Database db{gpu};
  Table<Duo>& pairs = db.table<Duo>("pairs", {.page_rows = 64});
  Row row = pairs.add({1, 2});
  Buffer answer{gpu, {.size = 4}};
};

}  // namespace

TEST_F(StaleShaders, ForAnotherSchemaOrPageSizeWriteNothingAndAreRefused) {
  for (const std::string& accessors :
       {pairs_glsl(pair_of("Duo", "b", "a")), pairs_glsl(pair_of("Duo", "a", "b", Scalar::float32)),
        pairs_glsl(Schema::structure("Duo", {{"a", schema_of<int>()}})), pairs_glsl(schema_of<Duo>(), 128)}) {
    EXPECT_TRUE(fails([&] { run_on_pairs(accessors, "pairs_set_a(0u, 77);"); }, ErrorCode::invalid_argument,
                      {"table 'pairs'", "another", "compile it again"}));
    EXPECT_EQ(pairs.get(row).a, 1);
    EXPECT_EQ(pairs.get(row).b, 2);
  }
  EXPECT_EQ(run_on_pairs(pairs_glsl(pair_of("Renamed", "a", "b")), "pairs_set_a(0u, 77); answer(pairs_get_b(0u));"), 2);
  EXPECT_EQ(pairs.get(row).a, 77);
}

TEST_F(StaleShaders, AreRefusedByEveryKindOfAccessor) {
  const std::string accessors =
      table_glsl("pairs", schema_of<Duo>(), {.address = "push.data", .report = false}, {.page_rows = 128});
  for (const std::string call :
       {"pairs_get_a(0u)", "pairs_get(Row(0u, 1u)).a", "pairs_size()", "pairs_page_size(0u)", "pairs_contains(0u)",
        "pairs_contains(Row(0u, 1u))", "pairs_row_at(0u).generation", "pairs_first()", "pairs_next(0u)"}) {
    EXPECT_TRUE(fails([&] { run_on_pairs(accessors, "answer(uint(" + call + "));"); }, ErrorCode::invalid_argument))
        << call;
  }
}

TEST_F(StaleShaders, ForAnotherRenderQueryAreRefused) {
  World world(gpu);
  world.spawn(Duo{1, 2}, Serial{3}, Coin{4});
  RenderSystem system(world, render_query<Duo, Serial>("things"));
  const auto look = [&](const RenderQuery& query, const std::string& call) {
    const RenderBatch batch = system.prepare();
    return run(render_glsl(query, "push.data"), "answer(" + call + ");", batch.address, batch.uses);
  };
  EXPECT_EQ(look(render_query<Duo, Serial>("things"), "things_get_Duo(0u).b"), 2);
  for (const RenderQuery& older :
       {render_query<Serial, Duo>("things"), render_query<Duo>("things"), render_query<Duo, Coin>("things"),
        RenderQuery{"things", {pair_of("Duo", "b", "a"), schema_of<Serial>()}}}) {
    EXPECT_TRUE(fails([&] { look(older, "things_get_Duo(0u).b"); }, ErrorCode::invalid_argument,
                      {"render system 'things'", "compile it again"}));
  }
  EXPECT_TRUE(fails([&] { look(render_query<Duo>("things"), "things_size()"); }, ErrorCode::invalid_argument));
}

TEST_F(StaleShaders, FromAnotherVersionOfThrongNeverBecomeAPipeline) {
  const std::string current = pairs_glsl(schema_of<Duo>());
  const std::regex version_member(R"(uint version\[\d+\];)");
  EXPECT_NO_THROW(check_shader_layout(compile(current, "pairs_set_a(0u, 77);"), "new"));
  for (const auto& [member, version] : {std::pair{"", "is 1 "}, {"uint version[900];", "is 900 "}}) {
    const auto spirv = compile(std::regex_replace(current, version_member, member), "pairs_set_a(0u, 77);");
    EXPECT_TRUE(fails([&] { Pipeline(gpu, {.name = "old", .spirv = spirv}); }, ErrorCode::invalid_argument,
                      {"'old'", "another version of Throng", version}));
  }
}

TEST_F(StaleShaders, ThatAreCutShortNeverReachTheDriver) {
  const auto spirv = compile(pairs_glsl(schema_of<Duo>()), "");
  EXPECT_TRUE(fails([&] { Pipeline(gpu, {.name = "old", .spirv = std::span(spirv).first(6)}); },
                    ErrorCode::invalid_argument, {"'old'", "cut short"}));
}

}  // namespace throng::test
