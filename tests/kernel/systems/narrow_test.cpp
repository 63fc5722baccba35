#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "throng/gpu/buffer.hpp"
#include "throng/gpu/pipeline.hpp"
#include "throng/kernel/glsl_kernel.hpp"
#include "throng/kernel/render.hpp"
#include "throng/mirror/transfer.hpp"
#include "throng/shader/compiler.hpp"

#include "kernel/systems/fixture.hpp"
#include "narrow.kernels.hpp"

namespace narrow {
namespace {

using ::testing::ElementsAre;
using throng::on_cpu;
using throng::on_gpu;
using throng::SharedArray;
using throng::World;
using throng::test::fails;

class NarrowFields : public game::OnEitherSide {};
INSTANTIATE_TEST_SUITE_P(Sides, NarrowFields, ::testing::Values(on_cpu, on_gpu));
using NarrowOnTheGpu = game::OnTheGpu;

std::uint8_t low_byte(int number) { return static_cast<std::uint8_t>(number); }

auto citizen(int i) {
  return Components{Alive{i % 3 == 0},
                    Age{low_byte(i)},
                    Rgb{low_byte(i), 0, 100},
                    Spot{{-i, 0, 7}},
                    i % 2 == 0 ? Side::left : Side::right,
                    Unit{0, low_byte(i), false, static_cast<std::int16_t>(i)}};
}

}  // namespace

TEST_P(NarrowFields, NeighbouringRowsAreWrittenAtOnce) {
  const auto entities = populate(4096 + 301, citizen);
  world.run(kernels::live, side);
  for (int i = 0; i < 4096 + 301; ++i) {
    const Entity entity = entities[i];
    ASSERT_EQ(world.get<Alive>(entity).yes, i % 3 != 0) << i;
    ASSERT_EQ(world.get<Age>(entity).years, (i + 1) % 256) << i;
    ASSERT_EQ(world.get<Rgb>(entity), (Rgb{low_byte(i), low_byte(i + 100), 100})) << i;
    ASSERT_EQ(world.get<Spot>(entity).at, glm::i16vec3(-i, -(i / 2), 7)) << i;
    ASSERT_EQ(world.get<Side>(entity), i % 2 == 0 ? Side::right : Side::left) << i;
    const Unit unit = world.get<Unit>(entity);
    ASSERT_EQ(unit.hp, i % 2 == 0 ? -i : i) << i;
    ASSERT_EQ(unit.x, unit.hp) << i;
    ASSERT_EQ(unit.team, i % 256) << i;
    ASSERT_EQ(unit.seen, i % 256 >= 128) << i;
  }
}

TEST_P(NarrowFields, ComeThroughOptionalsResourcesAndParams) {
  world.set_resource(Spot{{0, 0, 9}});
  const Entity bare = world.spawn(Age{1});
  const auto entities = populate(3, [](int i) { return Components{Age{2}, Rgb{0, low_byte(i), 0}, Alive{i == 1}}; });
  world.run(kernels::tint, side, true, Rgb{10, 20, 30}, std::int16_t{-300}, 294);
  EXPECT_EQ(world.get<Age>(bare).years, 7);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(world.get<Age>(entities[i]).years, i == 1 ? 208 : 8);
    EXPECT_EQ(world.get<Rgb>(entities[i]), (Rgb{30, low_byte(i), 10}));
  }
}

TEST_P(NarrowFields, AreIndexedAtRunTime) {
  const auto entities =
      populate(5, [](int i) { return Components{Diary{{1, 2, 3, 4, 5}}, Name{"acegikm"}, Age{low_byte(i)}}; });
  world.run(kernels::note, side, Diary{{-10, 10, -20, 20, -30}, {false, true}});
  const std::array<std::int8_t, 5> sums{-5, 14, -17, 22, -29};
  const std::array names{"dcegikm", "afegikm", "achgikm", "acejikm", "aceglkm"};
  for (int i = 0; i < 5; ++i) {
    std::array<std::int8_t, 5> moods{1, 2, 3, 4, 5};
    moods[i] = sums[i];
    EXPECT_EQ(world.get<Diary>(entities[i]).moods, moods);
    EXPECT_EQ(world.get<Diary>(entities[i]).flags, glm::bvec2(i % 2 == 0, true));
    EXPECT_STREQ(world.get<Name>(entities[i]).letters, names[i]);
  }
}

TEST_P(NarrowFields, AreLookedUpInOtherRows) {
  constexpr int count = 7;
  const auto entities = populate(count, [](int i) { return Components{citizen(i), Peer{}}; });
  for (int i = 0; i < count; ++i) world.set(entities[i], Peer{entities[(i + 1) % count]});
  world.run(kernels::imitate, side);
  for (int i = 0; i < count; ++i) {
    EXPECT_EQ(world.get<Rgb>(entities[i]), (Rgb{low_byte((i + 1) % count), 0, 100}));
    EXPECT_EQ(world.get<Spot>(entities[i]).at, glm::i16vec3(-i, 0, (i + 1) % count));
  }
}

TEST_P(NarrowFields, LeaveInEventsAndCommandsThatASnapshotCanHold) {
  world.spawn(Rgb{1, 0, 50});
  const Entity second = world.spawn(Rgb{2, 1, 60});
  world.run(kernels::announce, side, throng::KernelOptions{.latency = 1});
  World loaded;
  loaded.load(world.save());
  loaded.step();
  loaded.step();
  std::vector<Rgb> colours;
  for (const auto& event : loaded.events<Rgb>()) colours.push_back(event.value);
  EXPECT_THAT(colours, ElementsAre(Rgb{50, 0, 1}, Rgb{60, 0, 2}, Rgb{60, 1, 2}));
  std::vector<bool> lives;
  for (const auto& event : loaded.events<Alive>()) lives.push_back(event.value.yes);
  EXPECT_THAT(lives, ElementsAre(false, true));
  EXPECT_EQ(loaded.get<Age>(second).years, 60);
  EXPECT_EQ(loaded.get<Side>(second), Side::left);
  EXPECT_EQ(loaded.get<Spot>(second).at, glm::i16vec3(-1, 2, 3));
  EXPECT_EQ(loaded.get<Unit>(second).hp, -4);
  EXPECT_TRUE(loaded.get<Unit>(second).seen);
}

TEST_P(NarrowFields, AreElementsOfArraysThatTheCpuPatchesAndSnapshotsKeep) {
  SharedArray<std::int8_t> moods(world, "moods", 3, 1);
  SharedArray<Rgb> palette(world, "palette", 3, {1, 2, 3});
  SharedArray<Stock> stock(world, "stock", 3, {5, 0});
  const auto entities = populate(3, [](int i) { return Components{Age{low_byte(i)}, Rgb{}}; });
  moods.set(2, -1);
  world.run(kernels::shop, side, moods, palette, stock);
  moods.set(1, -128);
  palette.patch(1, &Rgb::g, 20);
  stock.patch(2, &Stock::price, 6);
  world.run(kernels::shop, side, moods, palette, stock);
  const std::vector<std::byte> snapshot = world.save();
  palette.fill({});
  stock.fill({});
  world.load(snapshot);
  world.run(kernels::shop, side, moods, palette, stock);
  for (std::uint32_t i = 0; i < 3; ++i) {
    EXPECT_EQ(world.get<Rgb>(entities[i]), (Rgb{1, low_byte(i == 1 ? 20 : 2), 3}));
    EXPECT_EQ(stock.get(i).sold, (std::array{0u, 2u, 3u}[i]));
    EXPECT_EQ(stock.get(i).price, i == 2 ? 6 : 5);
  }
}

TEST_P(NarrowFields, AreWrittenOnceByARunThatOutgrowsItsRoom) {
  const auto entities = populate(5, [](int i) { return Age{low_byte(10 * i)}; });
  world.run(kernels::grow, side, 3, throng::KernelOptions{.output_bytes = 16});
  for (int i = 0; i < 5; ++i) EXPECT_EQ(world.get<Age>(entities[i]).years, 10 * i + 3);
  ASSERT_EQ(world.events<Age>().size(), 15);
  EXPECT_EQ(world.events<Age>().back().value.years, 43);
}

TEST_F(NarrowOnTheGpu, ChurnWithNoWaitEndsAsOnTheCpu) {
  const auto play = [](World& played, throng::Side where) {
    std::vector<Entity> entities(200);
    for (int i = 0; i < 200; ++i) entities[i] = played.spawn(citizen(i));
    played.set_strict(true);
    for (int round = 0; round < 8; ++round) {
      played.run(kernels::live, where);
      for (int i = round; i < 200; i += 9) {
        played.destroy(entities[i]);
        entities[i] = played.spawn(citizen(i + round));
        played.add(entities[(i + 1) % 200], Peer{});
        played.set(entities[(i + 2) % 200], Age{low_byte(round)}, Rgb{1, 2, 3});
        played.patch_bytes(entities[(i + 3) % 200], played.component<Unit>(), offsetof(Unit, team),
                           throng::bytes_of(low_byte(i * 7)));
      }
    }
    played.set_strict(false);
    return played.hash();
  };
  World on_host;
  EXPECT_EQ(play(world, on_gpu), play(on_host, on_cpu));
}

TEST_F(NarrowOnTheGpu, RawGlslAndRenderQueriesUseTheFunctionsOfAStructOfWholeWords) {
  const Entity entity = world.spawn(Unit{1, 200, false, -5});
  world.run(throng::GlslKernel<Unit&, Events<Unit>>({.name = "wound", .parameters = {"unit", "sent"}, .body = R"(
    Unit_set_hp(unit, Unit_get_hp(unit) - int(Unit_get_team(unit)));
    Unit_set_seen(unit, true);
    throng_send(sent, unit);)"}),
            on_gpu);
  const throng::RenderQuery query = throng::render_query<Unit>("units");
  const std::string text = "#version 460\nlayout(push_constant) uniform Push { uvec2 batch; uvec2 answer; } push;\n" +
                           throng::render_glsl(query, "push.batch") +
                           "void main() { ThrongWords(push.answer).at[0] = uint(Unit_get_hp(units_get_Unit(0u))); }";
  throng::RenderSystem system(world, query);
  throng::Buffer answer(gpu, {.size = sizeof(int)});
  const throng::RenderBatch batch = system.prepare();
  std::vector<throng::Use> uses(batch.uses.begin(), batch.uses.end());
  uses.push_back(answer.use(throng::Access::write));
  const std::array push{batch.address, answer.address()};
  throng::Pipeline(gpu, {.spirv = shader_compiler(gpu).compile({.name = "look", .text = text})})
      .dispatch({.groups = 1, .push = throng::bytes_of(push), .uses = uses});
  int seen = 0;
  read_now(answer, throng::writable_bytes_of(seen));
  EXPECT_EQ(seen, -205);
  ASSERT_EQ(world.events<Unit>().size(), 1);
  for (const Unit& unit : {world.get<Unit>(entity), world.events<Unit>()[0].value}) {
    EXPECT_EQ(unit.hp, -205);
    EXPECT_EQ(unit.team, 200);
    EXPECT_TRUE(unit.seen);
  }
}

TEST_F(NarrowOnTheGpu, RawGlslRefusesAValueThatIsNotWholeWords) {
  world.spawn(Rgb{}, Unit{});
  const auto is_refused = [&](std::string_view words, const auto& kernel, auto... arguments) {
    return fails([&] { world.run(kernel, on_gpu, arguments...); }, throng::ErrorCode::invalid_argument,
                 {words, "alignas(4)"});
  };
  EXPECT_TRUE(is_refused("Rgb", throng::GlslKernel<Rgb&>({"paint", {"colour"}})));
  EXPECT_TRUE(is_refused("Rgb", throng::GlslKernel<Unit&, Lookup<Rgb>>({"peek", {"unit", "colours"}})));
  EXPECT_TRUE(is_refused("Age", throng::GlslKernel<Unit&, Events<Age>>({"tell", {"unit", "ages"}})));
  EXPECT_TRUE(is_refused("bool", throng::GlslKernel<Unit&, throng::GlslParam<bool>>({"ask", {"unit", "on"}}), true));
  const SharedArray<Rgb> palette(world, "palette", 2);
  EXPECT_TRUE(is_refused("Rgb", throng::GlslKernel<Array<Rgb&>>({"mix", {"palette"}}), palette));
}

TEST_P(NarrowFields, CannotBeReduced) {
  world.spawn(Unit{});
  EXPECT_TRUE(fails([&] { world.run(kernels::total, side); }, throng::ErrorCode::invalid_argument,
                    {"Unit", "only 32-bit integers and floats"}));
}

TEST(NarrowArray, LoadsTheBytesThatWereSavedWithNoDeclaration) {
  struct Undeclared {
    std::uint8_t bytes[4];
  };
  World source;
  const SharedArray<Undeclared> before(source, "pixels", 2, {{1, 2, 3, 4}});
  World world;
  const SharedArray<glm::u8vec4> after(world, "pixels", 2, glm::u8vec4(0));
  world.load(source.save());
  EXPECT_EQ(after.get(1), glm::u8vec4(1, 2, 3, 4));
}

}  // namespace narrow
