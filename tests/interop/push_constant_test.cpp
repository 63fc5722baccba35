#include "interop/coins.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

class PushConstants : public GpuTest {
 protected:
  Pipeline make(const std::string& members, const std::string& body) {
    const std::string text =
        "#version 460\n#extension GL_EXT_buffer_reference : require\n#extension GL_EXT_scalar_block_layout : require\n"
        "layout(local_size_x = 1) in;\nlayout(buffer_reference, scalar) buffer Words { uint at[]; };\n"
        "struct Shape { mat2 turn; int sides[2]; Words place; };\n"
        "layout(buffer_reference, scalar) buffer ShapeAt { Shape value; };\n"
        "layout(push_constant, scalar) uniform Push { " +
        members + " } push;\nvoid main() {\n" + body + "}\n";
    return {gpu, {.name = "pushed", .spirv = shader_compiler(gpu).compile({.text = text})}};
  }

  template <class Result>
  Result run(const Pipeline& pipeline, std::span<const std::byte> push) {
    const Use uses[] = {results.use(Access::write)};
    pipeline.dispatch({.groups = 1, .push = push, .uses = uses});
    Result result{};
    read_now(results, writable_bytes_of(result));
    return result;
  }

  Buffer results{gpu, {.size = 64}};
};

}  // namespace

TEST_F(PushConstants, ThatDecideABranchCostNoMemoryForEachDispatch) {
  constexpr std::uint32_t rounds = 100;
  std::string churn;
  for (std::uint32_t round = 0; round < rounds; ++round) churn += "x = x * x + 3u;\n";
  const Pipeline pipeline =
      make("Words results; uint n;", "uint x = push.n;\nif (x > 5u) {\n" + churn + "}\npush.results.at[0] = x;");

  const auto dispatch = [&](std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t n = first; n < end; ++n) {
      std::uint32_t expected = n;
      for (std::uint32_t round = 0; n > 5 && round < rounds; ++round) expected = expected * expected + 3;
      const std::uint64_t push[] = {results.address(), n};
      ASSERT_EQ(run<std::uint32_t>(pipeline, bytes_of(push)), expected) << n;
    }
  };
  dispatch(0, 50);
  const std::uint64_t before = heap_bytes();
  dispatch(50, 550);
  EXPECT_LT(heap_bytes(), before + (1 << 20));
}

TEST_F(PushConstants, ArriveWholeInAStructOfEveryKindOfMember) {
  struct Shape {
    std::array<float, 4> turn;
    std::array<std::int32_t, 2> sides;
    DeviceAddress place;
  };
  const Shape sent{{0.5F, -1.25F, 3, 1e-3F}, {-7, 9}, results.address()};
  const Pipeline pipeline = make("Shape shape;", "ShapeAt(push.shape.place).value = push.shape;");
  const auto got = run<Shape>(pipeline, bytes_of(sent));
  EXPECT_EQ(got.turn, sent.turn);
  EXPECT_EQ(got.sides, sent.sides);
  EXPECT_EQ(got.place, sent.place);
}

}  // namespace throng::test
