#include <fstream>

#include "interop/coins.hpp"

namespace throng::test {
namespace {

/// A result must be right or be refused, and which it is depends on the driver.
class LongLoops : public GpuTest {
 protected:
  static constexpr std::uint32_t invocations = 64;

  /// `body` may use `n`, and leaves a result for each invocation in `push.results.at[me]`.
  static std::string shader(const std::string& body) {
    return "#version 460\n#extension GL_EXT_buffer_reference : require\nlayout(local_size_x = 64) in;\n"
           "layout(buffer_reference) buffer Words { uint at[]; };\n"
           "layout(push_constant) uniform Push { Words results; uint n; } push;\nshared uint passed[64];\n"
           "uint churn(uint n) { uint x = 1u; for (uint i = 0u; i < n; ++i) x = x * 31u + i; return x; }\n"
           "void main() {\nconst uint me = gl_LocalInvocationID.x;\nconst uint n = push.n;\n" +
           body + "}\n";
  }
  static std::uint32_t churn(std::uint32_t n) {
    std::uint32_t x = 1;
    for (std::uint32_t i = 0; i < n; ++i) x = x * 31 + i;
    return x;
  }

  Pipeline make(const std::string& body) {
    return {gpu, {.name = "churn", .spirv = shader_compiler(gpu).compile({.text = shader(body)})}};
  }

  /// The result of invocation 37.
  std::uint32_t run(const Pipeline& pipeline, std::uint32_t n, std::string_view label = {}) {
    const std::uint64_t push[] = {results.address(), n};
    const Use uses[] = {results.use(Access::write)};
    pipeline.dispatch({.groups = 1, .push = bytes_of(push), .uses = uses, .label = label});
    std::uint32_t result = 0;
    read_now(results, writable_bytes_of(result), 37 * 4);
    return result;
  }

  static void expect_right_or_refused(FunctionRef<std::uint32_t()> result, std::uint32_t right,
                                      const std::string& where) {
    const Result<std::uint32_t> got = detail::attempt(result);
    if (got) {
      EXPECT_EQ(got.value(), right);
      return;
    }
    EXPECT_EQ(got.error().code(), ErrorCode::limit_exceeded);
    EXPECT_THAT(got.error().what(), ::testing::AllOf(::testing::HasSubstr(where), ::testing::HasSubstr("65,535")));
  }

  Buffer results{gpu, {.size = invocations * 4}};
};

}  // namespace

TEST_F(LongLoops, AreRightOrRefusedWhateverTheShadersShape) {
  for (const char* body :
       {"push.results.at[me] = churn(n);",
        "if (me != 37u) return; push.results.at[me] = churn(n); if (n > 0u) return; barrier();",
        "passed[me] = churn(me == 2u ? n : 0u); barrier(); push.results.at[me] = passed[2];",
        "uint x = 1u; for (uint i = 0u; i < n; ++i) { x = x * 31u + i; if (i % 256u == 0u) barrier(); }"
        "push.results.at[me] = x;",
        "uint x = 1u; for (uint i = 0u;; ++i) { if (i == n) { push.results.at[me] = x; return; }"
        "x = x * 31u + i; }",
        "uint x = 1u; for (uint i = 0u; i < n; i += 100u) {"
        "for (uint k = i; k < min(n, i + 100u); ++k) x = x * 31u + k; } push.results.at[me] = x;"}) {
    SCOPED_TRACE(body);
    const Pipeline pipeline = make(body);
    EXPECT_EQ(run(pipeline, 60'000), churn(60'000));
    expect_right_or_refused([&] { return run(pipeline, 100'000); }, churn(100'000), "pipeline 'churn'");
    EXPECT_EQ(run(pipeline, 10), churn(10)) << "the error is thrown once";
  }
}

TEST_F(LongLoops, LeaveNoGapBetweenTheLastRightResultAndTheFirstError) {
  const Pipeline pipeline = make("push.results.at[me] = churn(n);");
  for (std::uint32_t n = 65'525; n < 65'545; ++n) {
    expect_right_or_refused([&] { return run(pipeline, n); }, churn(n), "'churn'");
  }
}

TEST_F(LongLoops, NameTheDispatchThatRanThem) {
  const Pipeline pipeline = make("push.results.at[me] = churn(n);");
  EXPECT_EQ(run(pipeline, 5, "brief"), churn(5));
  expect_right_or_refused([&] { return run(pipeline, 70'000, "endless"); }, churn(70'000), "in 'endless'");
  for (int i = 0; i < 40; ++i) EXPECT_EQ(run(pipeline, 5, std::to_string(i)), churn(5));
  expect_right_or_refused([&] { return run(pipeline, 70'000, "late"); }, churn(70'000), "pipeline 'churn'");
}

TEST_F(LongLoops, AreWatchedInSpirvOfAnyVersionAndWithoutAddresses) {
  const ScratchFolder folder;
  const auto compile = [&](const std::string& text, const std::string& options) {
    const std::string source = folder.path() / "shader.comp";
    std::ofstream(source) << text;
    const std::string command = "'" THRONG_TEST_GLSLC "' " + options + " '" + source + "' -o '" + source + ".spv'";
    EXPECT_EQ(std::system(command.c_str()), 0);
    std::vector<std::uint32_t> words(std::filesystem::file_size(source + ".spv") / 4);
    std::ifstream(source + ".spv", std::ios::binary).read(reinterpret_cast<char*>(words.data()), words.size() * 4);
    return Pipeline(gpu, {.name = "offline", .spirv = words});
  };
  for (const std::string options : {"--target-env=vulkan1.0 -g", "--target-env=vulkan1.2 -O"}) {
    const Pipeline pipeline = compile(shader("push.results.at[me] = churn(n);"), options);
    EXPECT_EQ(run(pipeline, 100), churn(100));
    expect_right_or_refused([&] { return run(pipeline, 70'000); }, churn(70'000), "'offline'");
  }
  compile("#version 460\nshared int x; void main() { for (int i = 0; i < x % 4; ++i) x += i; }", "")
      .dispatch({.groups = 1});
  EXPECT_TRUE(gpu.try_wait());
}

TEST_F(LongLoops, APassThatWalksALargeTableCountsEveryRowOrIsRefused) {
  Database db(gpu);
  auto& coins = db.table<Coin>("coins");
  auto& totals = db.table<Coin>("totals");
  for (int i = 0; i < 100'000; ++i) coins.add({1});
  const Row total = totals.add({0});
  const auto count = [&] {
    db.compute(totals, "for (uint i = coins_first(); i != no_row; i = coins_next(i)) row.value += coins_get_value(i);",
               reads(coins))
        .run();
    return totals.read_now(total).value;
  };
  expect_right_or_refused(count, 100'000, "totals");
}

}  // namespace throng::test
