#include "ecs/device_world.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

class Requests : public ::testing::Test, public DeviceWorld {
 protected:
  Requests() {
    world.set_strict(true);
    gpu.begin_frame();
  }
};

using Prefetch = Requests;

TEST_F(Requests, FollowAnEntityThatMovesAndShowTheFramesEnd) {
  const Entity other = world.spawn(Pair{1, 2});
  const Entity entity = world.spawn(Pair{3, 4});
  Pair whole;
  int second = 0;
  Reader reader(gpu);
  const Request request = reader.request(world.values<Pair>(), entity, &whole);
  reader.request(world.values<Pair>(), entity, &Pair::second, &second);
  add_on_gpu<Pair>(10);
  world.destroy(other);
  world.add(entity, Frozen{});
  world.patch_bytes(entity, world.component<Pair>(), 0, bytes_of(-1));
  gpu.end_frame();
  world.add(entity, B{});
  add_on_gpu<Pair>(100);
  gpu.wait();
  EXPECT_EQ(whole, Pair{});
  gpu.begin_frame();
  EXPECT_EQ(reader.status(request), RequestStatus::delivered);
  EXPECT_EQ(whole, (Pair{-1, 14}));
  EXPECT_EQ(second, 14);
  EXPECT_EQ(moved().bytes_read_back, 12);
}

TEST_F(Requests, TakeWhatIsNotAheadFromTheCpuWithNoWorkForTheDevice) {
  const Entity entity = world.spawn(A{1});
  A answer;
  Reader reader(gpu);
  reader.request(world.values<A>(), entity, &answer);
  world.set(entity, A{2});
  gpu.end_frame();
  world.set(entity, A{3});
  gpu.begin_frame();
  EXPECT_EQ(answer.value, 2);
  EXPECT_EQ(gpu.statistics().submissions, 0);
  EXPECT_EQ(gpu.statistics().bytes_read_back + gpu.memory().used_bytes, 0);
}

TEST_F(Requests, ForAQueryDeliverItsEntitiesAndDropThoseThatAreGone) {
  const std::vector<Entity> ahead = spawn_numbered(300);
  const std::vector<Entity> behind = spawn_numbered(2, B{});
  spawn_numbered(5, Frozen{});
  add_on_gpu<A>(1000, world.filter<Without<B>>());
  std::vector<A> values(303, A{-1});
  std::vector<Entity> entities(303, Entity{7, 7});
  Reader reader(gpu);
  const Values<A> query = world.values<A>(world.filter<Without<Frozen>>());
  const Request request = reader.request_all(query, std::span(values), std::span(entities));
  EXPECT_EQ(request.count, 302);
  world.destroy(ahead[0]);
  world.remove<A>(ahead[1]);
  gpu.end_frame();
  world.destroy(ahead[2]);
  EXPECT_EQ(world.spawn(A{}).index, ahead[2].index);
  gpu.wait();
  gpu.begin_frame();
  for (int i = 0; i < 300; ++i) {
    ASSERT_EQ(entities[i], i < 3 ? Entity{} : ahead[i]);
    ASSERT_EQ(values[i].value, i < 3 ? -1 : 1000 + i);
    ASSERT_EQ(reader.status(request, i), i < 3 ? RequestStatus::dropped : RequestStatus::delivered);
  }
  EXPECT_THAT(std::span(entities).last(3), ElementsAre(behind[0], behind[1], Entity{7, 7}));
  EXPECT_EQ(values[301].value, 1);
  EXPECT_EQ(moved().bytes_read_back, 298 * 4);
  EXPECT_TRUE(fails([&] { reader.request_all(query, std::span(values), std::span(entities).first(9)); },
                    ErrorCode::out_of_range, {"component A", "300 handles"}));
}

TEST_F(Requests, WriteNothingOnceCancelledOrAfterALoadOrTheWorldsEnd) {
  world.set_strict(false);
  const Entity entity = world.spawn(A{1});
  const std::vector<std::byte> snapshot = world.save();
  A answer;
  Entity listed_entity{7, 7};
  Reader reader(gpu);
  reader.cancel(reader.request_all(world.values<A>(), std::span(&answer, 1), std::span(&listed_entity, 1)));
  const Request loaded = reader.request(world.values<A>(), entity, &answer);
  world.load(snapshot);
  Request orphan;
  {
    World brief(gpu);
    orphan = reader.request(brief.values<A>(), brief.spawn(A{5}), &answer);
  }
  finish_frame();
  EXPECT_EQ(reader.status(loaded), RequestStatus::dropped);
  EXPECT_EQ(reader.status(orphan), RequestStatus::dropped);
  EXPECT_EQ(answer.value, 0);
  EXPECT_EQ(listed_entity, (Entity{7, 7}));
}

TEST_F(Requests, ReachAResourceOnEitherSideUntilItIsRemoved) {
  world.set_resource(A{1});
  world.set_resource(B{2});
  world.set_resource(Sum{3});
  add_to_resource_on_gpu<A>(10);
  EXPECT_EQ(world.info(world.component<A>()).resource.value_or(ColumnInfo{}).gpu_ahead, 1);
  EXPECT_FALSE(world.info(world.component<Pair>()).resource);
  int answers[4] = {};
  Reader reader(gpu);
  reader.request(world.values<A>(), AnyValues::resource, &A::value, &answers[0]);
  reader.request(world.values<B>(), AnyValues::resource, &B::value, &answers[1]);
  reader.request(world.values<Sum>(), AnyValues::resource, &Sum::value, &answers[2]);
  reader.request(world.values<A>(), Entity{}, &A::value, &answers[3]);
  gpu.end_frame();
  world.remove_resource<Sum>();
  gpu.wait();
  gpu.begin_frame();
  EXPECT_THAT(answers, ElementsAre(11, 2, 0, 0));
}

TEST_F(Requests, NeedAContextAndADescribedComponent) {
  EXPECT_TRUE(fails([] { (void)World().values<A>(); }, ErrorCode::invalid_state, {"no context"}));
  EXPECT_TRUE(fails([&] { (void)world.values(world.component<Frozen>()); }, ErrorCode::invalid_argument, {"Frozen"}));
}

TEST_F(Prefetch, LetsAStrictWorldReadAndKeepsWhatTheCpuWroteMeanwhile) {
  const std::vector<Entity> entities = spawn_numbered(chunk_rows + 5);
  const Entity frozen = world.spawn(A{}, Frozen{});
  world.set_resource(A{1});
  add_on_gpu<A>(1);
  add_to_resource_on_gpu<A>(1);
  world.prefetch<A>(world.filter<Without<Frozen>>());
  world.prefetch<A>(world.filter<Without<Frozen>>());
  world.set(entities[1], A{-1});
  finish_frame();
  EXPECT_EQ(world.archetypes().front().columns[0].gpu_ahead, 0);
  EXPECT_EQ(world.get<A>(entities[0]).value, 1);
  EXPECT_EQ(world.get<A>(entities[1]).value, -1);
  EXPECT_EQ(world.get<A>(entities.back()).value, chunk_rows + 5);
  EXPECT_EQ(world.resource<A>().value, 2);
  EXPECT_TRUE(fails([&] { (void)world.get<A>(frozen); }, ErrorCode::invalid_state));
  EXPECT_EQ(moved().bytes_read_back, (chunk_rows + 6) * 4);
}

TEST_F(Prefetch, AReadThatComesTooSoonWaitsForItAndFetchesNothingTwice) {
  const Entity entity = world.spawn(A{1});
  add_on_gpu<A>(1);
  world.prefetch<A>();
  world.set_strict(false);
  EXPECT_EQ(world.get<A>(entity).value, 2);
  EXPECT_EQ(moved(), (WorldStatistics{.waits = 1, .bytes_uploaded = 4, .bytes_read_back = 4}));
}

TEST_F(Prefetch, NeverLandsOverWhatTheDeviceGotLater) {
  world.set_strict(false);
  const std::vector<Entity> entities = spawn_numbered(4);
  const auto after_prefetch = [&](const auto& change) {
    add_on_gpu<A>(100);
    world.prefetch<A>();
    change();
    finish_frame();
  };
  after_prefetch([&] { add_on_gpu<A>(10); });
  EXPECT_EQ(world.get<A>(entities[0]).value, 110);
  after_prefetch([&] {
    world.set(entities[0], A{-1});
    read_on_gpu<A>();
  });
  EXPECT_EQ(world.get<A>(entities[0]).value, -1);
  after_prefetch([&] { world.destroy(entities[1]); });
  EXPECT_EQ(world.get<A>(entities[3]).value, 313);
  after_prefetch([&] {
    world.destroy_all();
    world.trim();
  });
  EXPECT_FALSE(coherence().any_ahead());
}

TEST_F(Prefetch, ASteadyFrameWithChurnRequestsAndWaitsAllocatesNothing) {
  world.set_strict(false);
  std::vector<Entity> entities = spawn_numbered(500, B{});
  std::vector<A> answers(500);
  Reader reader(gpu);
  const auto frame = [&](int number) {
    add_on_gpu<A>(1);
    add_on_gpu<B>(1);
    return count_allocations([&] {
      world.destroy(entities[number]);
      entities[number] = world.spawn(A{}, B{});
      (void)world.get<B>(entities.back());
      reader.request_all(world.values<A>(), std::span(answers));
      world.prefetch<A>();
      finish_frame();
    });
  };
  for (int number = 0; number < 20; ++number) frame(number);
  for (int number = 20; number < 30; ++number) EXPECT_EQ(frame(number), 0);
}

}  // namespace
}  // namespace throng::test
