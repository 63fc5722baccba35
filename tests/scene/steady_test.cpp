#include <random>

#include "scene/fixture.hpp"
#include "support/heap.hpp"

namespace play {
namespace {

using SteadyScene = Stage;

TEST_F(SteadyScene, RecordsNothingForWhatIsNotUsed) {
  const auto dispatches = [&] {
    frame();
    const Statistics before = gpu.statistics();
    frame();
    return (gpu.statistics() - before).dispatches;
  };
  EXPECT_EQ(dispatches(), 0u);
  const Entity root = world.spawn(LocalTransform{});
  EXPECT_EQ(dispatches(), 1u);
  world.add(root, Actor{arm});
  EXPECT_EQ(dispatches(), 3u);
}

TEST_F(SteadyScene, NeitherWaitsUploadsNorAllocatesAndItsDispatchesDoNotGrow) {
  for (int i = 0; i < 200; ++i) {
    const Entity root = scene->instantiate(model, Actor{arm, {.clip = rise}, on_gpu});
    world.add(root, Seen{}, PreviousWorldTransform{});
    world.spawn(LocalTransform{}, Parent{root}, Socket{hand});
  }
  world.add_system("roam", kernels::roam, on_gpu, crowd);
  world.set_strict(true);
  const auto finished_frame = [&] {
    frame(0.01);
    gpu.wait();
  };
  for (int warm = 0; warm < 8; ++warm) finished_frame();
  const Statistics before = gpu.statistics();
  EXPECT_EQ(test::count_allocations(finished_frame), 0u);
  const Statistics cost = gpu.statistics() - before;
  EXPECT_EQ(cost.bytes_uploaded + cost.bookkeeping_bytes + cost.bytes_read_back, 0u);
  // The kernel, clips, sockets, three depths, placement, pose and skins.
  EXPECT_EQ(cost.dispatches, 9u);
}

/// Each actor has a place and a time of its own, so any pose but its own shows.
class Soak : public Stage {
 protected:
  struct Role {
    Entity entity;
    Entity prop;
    RigId rig;
    vec3 base;
  };

  void run_round() {
    random_.seed(11);
    for (int step = 0; step < 60; ++step) {
      for (auto changes = random_() % 12; changes > 0; --changes) change();
      if (step % 5 == 4) continue;
      frame(0.1, step % 3 == 0 ? on_cpu : on_gpu);
      ASSERT_EQ(crowd.size(), roles_.size());
      for (const RigId rig : rigs_) check(rig);
    }
    while (!rigs_.empty()) unload(0);
    frame();
    world.trim();
    for (int settle = 0; settle < 4; ++settle) {
      frame();
      gpu.wait();
    }
    EXPECT_EQ(world.size() + crowd.size(), 0u);
  }

  std::size_t poses_checked = 0;

 private:
  void change() {
    const auto choice = random_() % 40;
    if (rigs_.empty() || (choice < 2 && rigs_.size() < 3)) return rigs_.push_back(crowd.add_rig(Rig(model)));
    if (choice == 2) return unload(random_() % rigs_.size());
    if (choice < 28 || roles_.empty()) return spawn(rigs_[random_() % rigs_.size()]);
    const auto role = roles_.begin() + static_cast<std::ptrdiff_t>(random_() % roles_.size());
    world.commands().destroy(role->entity);
    roles_.erase(role);
  }

  void spawn(RigId rig) {
    const auto x = static_cast<float>(random_() % 100);
    const float time = static_cast<float>(random_() % 1000) / 100;
    const Actor actor{rig, held(rise, time), random_() % 2 == 0 ? on_cpu : on_gpu};
    const Entity entity =
        random_() % 2 == 0 ? world.spawn(at(x, 0, 0), actor) : scene->instantiate(model, actor, at(x, 0, 0));
    roles_.push_back({entity, world.spawn(LocalTransform{}, Parent{entity}, Socket{hand}), rig, {x, time, 0}});
  }

  void unload(std::size_t which) {
    const RigId rig = rigs_[which];
    for (const Role& role : roles_) {
      if (role.rig == rig) world.destroy(role.entity);
    }
    std::erase_if(roles_, [&](const Role& role) { return role.rig == rig; });
    std::erase(rigs_, rig);
    world.sync();
    crowd.remove_rig(rig);
  }

  void check(RigId rig) {
    Skinner skinner(crowd, rig);
    for (const Role& role : roles_) {
      if (role.rig != rig) continue;
      skinner.skin(std::array{character(role.entity)});
      ASSERT_TRUE(near(skinner.read_now(0).positions[1], role.base + vec3(2, 0, 0)));
      ASSERT_TRUE(near(position(role.prop), role.base + vec3(1, 0, 0)));
      ++poses_checked;
    }
  }

  std::mt19937 random_;
  std::vector<RigId> rigs_;
  std::vector<Role> roles_;
};

// The first round grows the scratch memory that a world and a scene keep.
TEST_F(Soak, ShowsEveryoneTheirOwnPoseAndEndsWithTheMemoryThatItBeganWith) {
  run_round();
  const std::uint64_t before = gpu.memory().used_bytes;
  run_round();
  EXPECT_EQ(gpu.memory().used_bytes, before);
  EXPECT_GT(poses_checked, 500u);
}

}  // namespace
}  // namespace play
