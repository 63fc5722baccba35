#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <throng/db/database.hpp>
#include <throng/kernel/glsl_kernel.hpp>
#include <throng/scene/scene.hpp>

#include "compat.hpp"
#include "direction.kernels.hpp"
#include "robot.hpp"
#include "rules.kernels.hpp"

namespace compat::raw_kernels {
using namespace throng;
using namespace compat::rules;
using direction::Heard;

enum class Mood : std::uint32_t { calm = 2, angry = 5 };
THRONG_ENUM(Mood, calm, angry);

/// What a kernel saw, in the order of its statements.
struct Notes {
  std::array<int, 5> at{};
};
THRONG_FIELDS(Notes, at);

/// A number of each type for each atomic: add, min, max, or, and.
struct Tallies {
  std::array<std::uint32_t, 5> counts{};
  std::array<int, 5> balances{};
};
THRONG_FIELDS(Tallies, counts, balances);

struct GlslKernels : testing::Test {
  [[nodiscard]] std::array<int, 5> notes(Entity entity) const { return world.get<Notes>(entity).at; }

  Context gpu{options()};
  Database db{gpu};
  World world{gpu};
};

TEST_F(GlslKernels, UseSharedMemoryAndCommands) {
  const Entity first = world.spawn(Score{1}, Bonus{10}, Place{});
  world.spawn(Score{2}, Bonus{20}, Place{});
  SharedArray<Most> most(world, "most", 1);
  const GlslKernel<Entity, const Score&, Optional<Bonus>, GlslParam<int>, Array<Most&>, Commands> pool(
      GlslKernelOptions{.name = "pool",
                        .parameters = {"self", "score", "bonus", "more", "most", "commands"},
                        .helpers = "shared int total;",
                        .body = R"(
        if (gl_LocalInvocationIndex == 0u) total = more;
        barrier();
        if (throng_active && bonus.throng_has) atomicAdd(total, score.value + bonus.throng_value.value);
        barrier();
        throng_atomic_max(most, 0u, ThrongField_int(0u), total);
        throng_begin_set(commands, self); throng_put(commands, Score(total));
        throng_begin_add(commands, self); throng_put(commands, Asleep(0u));
        throng_begin_remove(commands, self); throng_put(commands, Place(vec3(0)));
        throng_begin_spawn(commands); throng_put(commands, Least(7)); throng_end(commands);)",
                        .components = {world.component<Score>(), world.component<Asleep>(), world.component<Place>(),
                                       world.component<Least>()}});
  world.run(pool, on_gpu, 100, most, KernelOptions{.latency = 0});
  EXPECT_EQ(most.get(0).value, 133);
  EXPECT_EQ(world.get<Score>(first).value, 133);
  EXPECT_EQ((world.count<Asleep, Without<Place>>()), 2u);
  EXPECT_EQ(world.count<Least>(), 2u);
}

TEST_F(GlslKernels, ReadOtherEntities) {
  world.add_reference<Boss>();
  const Entity king = world.spawn(Score{1}, Bonus{10});
  const Entity duke = world.spawn(Score{2}, Boss{king}, Notes{});
  const Entity page = world.spawn(Score{3}, Boss{duke}, Notes{});
  const GlslKernel<Notes&, Score&, const Boss&, Lookup<Bonus>, Before<Score>, Via<Boss, Bonus>> look(
      {.name = "look", .parameters = {"notes", "score", "boss", "bonuses", "before", "gift"}, .body = R"(
        score.value *= 100;
        notes.at[0] = throng_has(bonuses, boss.entity) ? throng_get(bonuses, boss.entity).value : -1;
        notes.at[1] = throng_has(before, boss.entity) ? throng_get(before, boss.entity).value : -1;
        notes.at[2] = gift.throng_has ? gift.throng_value.value : -1;)"});
  world.run(look, on_gpu);
  EXPECT_EQ(notes(duke), (std::array{10, 1, 10, 0, 0}));
  EXPECT_EQ(notes(page), (std::array{-1, 2, -1, 0, 0}));

  world.set_resource(Least{7});
  const GlslKernel<Score&, Up<Boss, Score>, Optional<Bonus&>, Resource<Least>, Without<Asleep>> inherit(
      {.name = "inherit", .parameters = {"score", "above", "bonus", "least"}, .body = R"(
        if (above.throng_has) score.value += above.throng_value.value;
        if (bonus.throng_has) bonus.throng_value.value += least.throng_value.value;)"});
  world.run(inherit, on_gpu);
  EXPECT_EQ(world.get<Score>(page).value, 501);
  EXPECT_EQ(world.get<Bonus>(king).value, 17);
}

TEST_F(GlslKernels, ReadArraysAndTables) {
  Table<Bonus>& bonuses = db.table<Bonus>("bonuses");
  const Row gone = bonuses.add({1});
  const Entity lucky = world.spawn(Notes{}, Ticket{bonuses.add({2}), true});
  const Entity late = world.spawn(Notes{}, Ticket{gone, true});
  bonuses.remove(gone);
  SharedArray<int> prizes(world, "prizes", 3);
  prizes.set(0, std::array{7, 8, 9});
  const GlslKernel<Notes&, const Ticket&, Array<int>, Rows<Bonus>> redeem(
      {.name = "redeem", .parameters = {"notes", "ticket", "prizes", "bonuses"}, .body = R"(
        notes.at[0] = int(throng_size(prizes));
        notes.at[1] = throng_get(prizes, 1u);
        notes.at[2] = throng_contains(bonuses, ticket.row) ? throng_get(bonuses, ticket.row).value : -1;)"});
  world.run(redeem, on_gpu, prizes, bonuses);
  EXPECT_EQ(notes(lucky), (std::array{3, 8, 2, 0, 0}));
  EXPECT_EQ(notes(late), (std::array{3, 8, -1, 0, 0}));
}

TEST_F(GlslKernels, ChangeArraysAndTablesByAtomics) {
  const Tallies start{{12, 12, 12, 12, 12}, {12, 12, 12, 12, 12}};
  Table<Tallies>& table = db.table<Tallies>("table");
  const Row row = table.add(start);
  SharedArray<Tallies> array(world, "array", 2, start);
  SharedArray<std::uint32_t> counts(world, "counts", 5, 12);
  SharedArray<int> balances(world, "balances", 5, 12);
  world.spawn(Ticket{row, true});

  std::string body = "uint key = 0u;\n";
  for (const char* operation : {"add", "min", "max", "or", "and"}) {
    for (const char* arguments : {
             "(counts, key, 22u);\n",
             "(balances, key, -6);\n",
             "(table, ticket.row, ThrongField_uint(4u * key), 22u);\n",
             "(table, ticket.row, ThrongField_int(20u + 4u * key), -6);\n",
             "(array, 1u, ThrongField_uint(4u * key), 22u);\n",
             "(array, 1u, ThrongField_int(20u + 4u * key), -6);\n",
         }) {
      body.append("throng_atomic_").append(operation).append(arguments);
    }
    body += "++key;\n";
  }
  const GlslKernel<const Ticket&, Rows<Tallies&>, Array<Tallies&>, Array<std::uint32_t&>, Array<int&>> tally(
      {.name = "tally", .parameters = {"ticket", "table", "array", "counts", "balances"}, .body = body});
  world.run(tally, on_gpu, table, array, counts, balances);

  Tallies bare;
  for (std::uint32_t i = 0; i < 5; ++i) {
    bare.counts[i] = counts.get(i);
    bare.balances[i] = balances.get(i);
  }
  for (const Tallies& each : {bare, table.read_now(row), array.get(1)}) {
    EXPECT_EQ(each.counts, (std::array{34u, 12u, 22u, 30u, 4u}));
    EXPECT_EQ(each.balances, (std::array{6, -6, 12, -2, 8}));
  }
  EXPECT_EQ(array.get(0).counts, start.counts);
}

TEST_F(GlslKernels, PutOutReductionsEventsAndCommands) {
  const Entity first = world.spawn(Score{1});
  const Entity second = world.spawn(Score{2});
  const Entity third = world.spawn(Score{5}, Mood::angry);
  const GlslKernel<Entity, const Score&, Sum<Bonus>, Min<Least>, Max<Most>, Histogram<Bins>, Events<Place>, Commands>
      survey({.name = "survey",
              .parameters = {"self", "score", "sum", "least", "most", "bins", "events", "commands"},
              .body = R"(
        throng_add(sum, Bonus(score.value));
        throng_add(least, Least(score.value));
        throng_add(most, Most(score.value));
        throng_add(bins, uint(score.value % 2), 10u);
        throng_add(bins, 0u);
        if (score.value == 1) {
          throng_destroy(commands, self);
        } else if (score.value == 2) {
          throng_send(events, Place(vec3(1, 2, 3)));
          throng_begin_add(commands, self); throng_put_Mood(commands, Mood_calm); throng_put(commands, Asleep(0u));
        } else {
          throng_begin_remove(commands, self); throng_put_Mood(commands, Mood_calm);
          throng_begin_spawn(commands); throng_put(commands, Score(50));
          const Entity made = throng_end(commands);
          throng_begin_add(commands, made); throng_put(commands, Boss(self));
        })",
              .components = {world.component<Mood>(), world.component<Asleep>(), world.component<Score>(),
                             world.component<Boss>()}});
  world.run(survey, on_gpu, KernelOptions{.latency = 1});
  EXPECT_EQ(world.resource<Bonus>().value, 8);
  EXPECT_EQ(world.resource<Least>().value, 1);
  EXPECT_EQ(world.resource<Most>().value, 5);
  EXPECT_EQ(world.resource<Bins>().counts, (std::array{13u, 20u}));
  world.step();
  world.step();
  ASSERT_EQ(world.events<Place>().size(), 1u);
  EXPECT_EQ(world.events<Place>()[0].value.value, glm::vec3(1, 2, 3));
  EXPECT_FALSE(world.contains(first) || world.has<Mood>(third));
  EXPECT_TRUE(world.get<Mood>(second) == Mood::calm && world.has<Asleep>(second));
  const Entity made = world.select<Boss>().at(0);
  EXPECT_TRUE(world.get<Score>(made).value == 50 && world.get<Boss>(made).entity == third);
}

TEST_F(GlslKernels, DrawTheSameNumbersAsTheCpu) {
  World other;
  const Entity player = world.spawn(Place{}, Score{});
  other.spawn(Place{}, Score{});
  const GlslKernel<Place&, Score&, Random> gamble(
      {.name = "gamble", .parameters = {"place", "score", "random"}, .body = R"(
        const uint bits = throng_bits(random);
        score.value = int(throng_below(random, 1000u) + bits % 2u);
        place.value = throng_uniform3(random);
        place.value.x *= throng_uniform2(random).y;
        place.value.y *= throng_uniform(random);)"});
  world.add_system("dice", gamble, on_gpu);
  other.add_system("dice", rules::kernels::gamble, on_cpu);
  for (int tick = 0; tick < 16; ++tick) {
    world.step();
    other.step();
    EXPECT_EQ(world.get<Score>(player).value, other.get<Score>(player).value);
    EXPECT_TRUE(is_at(world.get<Place>(player).value, other.get<Place>(player).value));
  }
}

TEST_F(GlslKernels, FindNeighbours) {
  const Entity first = world.spawn(Place{{1, 0, 0}}, Notes{});
  const Entity second = world.spawn(Place{{2, 0, 1}});
  const Entity far = world.spawn(Place{{9, 4, 0}});
  const GlslKernel<Notes&, const Place&, GlslParam<Entity>, GlslParam<Entity>, Neighbours<Place>> mingle(
      {.name = "mingle", .parameters = {"notes", "place", "second", "far", "grid"}, .body = R"(
        for (ThrongWalk walk = throng_within(grid, place.value, 1.5); throng_next(walk);) {
          Entity entity;
          throng_current(walk, entity);
          ++notes.at[entity == second ? 0 : 1];
          Neighbour other;
          throng_current(walk, other);
          if (other.entity == second) notes.at[2] += int(other.position.x + 10.0 * other.position.z);
        }
        for (ThrongWalk walk = throng_within(grid, vec2(9, 3.5), 1.0); throng_next(walk);) {
          Neighbour2 other;
          throng_current(walk, other);
          notes.at[other.entity == far ? 3 : 4] += int(other.position.y);
        })"});
  world.run(mingle, on_gpu, second, far, Grid<Place>(world, {.cell_size = 2}));
  EXPECT_EQ(notes(first), (std::array{1, 1, 12, 4, 0}));
}

TEST_F(GlslKernels, SteerCharacters) {
  Crowd crowd(gpu);
  Scene scene(world, crowd);
  const RigId rig = crowd.add_rig(Rig(robot()));
  const Entity walker = world.spawn(LocalTransform{}, Heard{}, Actor{rig, {.clip = walk}, on_gpu});
  const Entity lifter = world.spawn(LocalTransform{}, Heard{}, Actor{rig, {.clip = lift}, on_gpu});
  scene.update(on_gpu);
  crowd.advance(0.5);
  const GlslKernel<LocalTransform&, Heard&, Animator> direct(
      {.name = "direct", .parameters = {"at", "heard", "animator"}, .body = R"(
        at.translation += throng_root_motion(animator).translation;
        heard.clicks = throng_event_count(animator, 0u, 0.25);
        Cue cue = throng_layer(animator, 0u);
        cue.clip = 1u - cue.clip;
        heard.taken = throng_cross_fade(animator, cue, 1.0);
        cue.mask = 0u;
        throng_set_layer(animator, 3u, cue);
        throng_seek(animator, 3u, 1.5);
        throng_set_rate(animator, 3u, 4.0);
        throng_set_playing(animator, 3u, false);
        throng_set_wrap(animator, 3u, Wrap_clamp);
        throng_set_weight(animator, 3u, 0.25, 0.0);
        heard.cue = throng_layer(animator, 3u);)"});
  world.run(direct, on_gpu, crowd);
  EXPECT_TRUE(is_at(world.get<LocalTransform>(walker).translation, {1, 0, 0}));
  EXPECT_EQ(world.get<Heard>(walker).clicks, 0u);
  const Heard heard = world.get<Heard>(lifter);
  EXPECT_TRUE(heard.clicks == 1 && heard.taken >= 1 && heard.taken < max_layers);
  EXPECT_TRUE(is_at({heard.cue.time, heard.cue.rate, heard.cue.weight}, {1.5f, 4, 0.25f}));
  EXPECT_TRUE(heard.cue.clip == walk && heard.cue.mask == 0 && !heard.cue.playing && heard.cue.wrap == Wrap::clamp);
}

}  // namespace compat::raw_kernels
