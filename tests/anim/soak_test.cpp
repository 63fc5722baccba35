// Long seeded runs.

#include <algorithm>
#include <cmath>
#include <list>

#include "throng/anim/culler.hpp"

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

/// Every character shows a number of its own: a point that plays at one unit a second, from a time that no other has.
class Soak : public CrowdTest {
 protected:
  struct Member {
    Character character;
    float x;  ///< When the clock was zero.
    int poses = 0;
  };
  struct Troop {
    RigId rig;
    RigOptions options;
    float y;  ///< Of its model's vertex.
    Culler culler;
    std::vector<Member> members;
  };

  void load() {
    // Few kinds, so that rigs often share their data.
    Model model = moving_point(1 << 19);
    const auto y = static_cast<float>(make.below(3));
    model.meshes[0].primitives[0].positions[0].y = y;
    const RigOptions options{.history = make.below(2) == 0,
                             .max_posed = make.below(3) == 0 ? std::optional(5000U) : std::nullopt};
    const RigId rig = crowd.add_rig(Rig(model), options);
    troops.push_back({rig, options, y, Culler(crowd, rig)});
  }

  void churn(Troop& troop) {
    const std::uint32_t leaving = make.below(4) == 0 ? 10 : make.below(4);
    std::erase_if(troop.members,
                  [&](const Member& member) { return make.below(10) < leaving && crowd.destroy(member.character); });
    for (std::uint32_t count = make.below(make.below(8) == 0 ? 1500 : 40); count > 0 && troop.members.size() < 5000;
         --count) {
      const Side owner = make.below(2) == 0 ? on_cpu : on_gpu;
      troop.members.push_back(
          {crowd.spawn(troop.rig, origin, {{.clip = 0, .time = ++next_time}}, {owner, owner}), next_time - clock});
    }
  }

  void check(const Troop& troop, bool posed_now) {
    const std::vector<Sighting> seen = shaders.probe(troop.rig);
    const auto posed = std::ranges::count_if(troop.members, [](const Member& member) { return member.poses > 0; });
    ASSERT_EQ(std::ranges::count(seen, 1U, &Sighting::posed), posed);
    for (const Member& member : troop.members) {
      const Sighting& own = seen[member.character.row];
      const glm::vec3 expected = member.poses > 0 ? glm::vec3(member.x + clock, troop.y, 0) : glm::vec3(0);
      const bool moved = troop.options.history && posed_now && member.poses > 1;
      ASSERT_EQ(own.character, member.character);
      ASSERT_EQ(own.position, expected);
      ASSERT_EQ(own.previous_position, expected - glm::vec3(moved ? 0.5f : 0, 0, 0));
    }
  }

  void pose() {
    clock += static_cast<float>(crowd.advance(0.5));
    for (Troop& troop : troops) {
      troop.culler.cull({});
      for (Member& member : troop.members) ++member.poses;
    }
    crowd.pose();
  }

  std::uint64_t used_bytes() {
    for (int frame = 0; frame < 3; ++frame) next_frame();
    return gpu.memory().used_bytes;
  }

  std::list<Troop> troops;
  float clock = 0;
  float next_time = 0;
};

TEST_F(Soak, EndsWithTheMemoryItBeganWithAndNeverShowsAnothersPose) {
  gpu.begin_frame();
  const std::uint64_t at_first = used_bytes();
  glm::mat4 answer;
  Reader reader(gpu);
  for (int frame = 0; frame < 300 && !HasFailure(); ++frame) {
    SCOPED_TRACE(frame);
    if (troops.size() < 5 && make.below(3) == 0) load();
    troops.remove_if([&](const Troop& troop) { return make.below(15) == 0 && crowd.remove_rig(troop.rig); });
    for (Troop& troop : troops) churn(troop);
    const bool posing = make.below(5) != 0;
    if (posing) pose();
    for (Troop& troop : troops) {
      if (make.below(4) == 0) churn(troop);
      if (!troop.members.empty()) crowd.request_nodes(reader, {{{troop.members[0].character}}}, {&answer, 1});
      check(troop, posing);
    }
    gpu.end_frame();
    gpu.begin_frame();
  }
  EXPECT_GT(next_time, 30'000);
  troops.remove_if([&](const Troop& troop) { return crowd.remove_rig(troop.rig); });
  EXPECT_EQ(used_bytes(), at_first);
}

/// A character's layers, stepped frame by frame in extended precision, with none of the library's closed forms.
struct NaivePlayer {
  struct Part {
    Layer layer;
    long double time = 0;
    long double weight = 0;
    long double fade_left = 0;
  };

  void step(const Rig& rig, long double seconds) {
    for (auto& [layer, time, weight, fade_left] : parts) {
      const long double duration = rig.clips()[*layer.clip].duration;
      if (layer.playing) time += layer.rate * seconds;
      if (layer.wrap == Wrap::clamp) time = std::clamp(time, 0.0L, duration);
      weight = fade_left > seconds ? weight + (layer.weight - weight) * seconds / fade_left : layer.weight;
      fade_left -= seconds;
    }
  }

  [[nodiscard]] std::vector<Layer> layers() const {
    std::vector<Layer> result;
    for (const Part& part : parts) {
      Layer& layer = result.emplace_back(part.layer);
      layer.time = static_cast<double>(part.time);
      layer.weight = static_cast<float>(part.weight);
    }
    return result;
  }

  Character character;
  std::vector<Part> parts;
};

class LongPlay : public CrowdTest {
 protected:
  void meddle(NaivePlayer& player) {
    const std::uint32_t index = make.below(player.parts.size());
    auto& [layer, time, weight, fade_left] = player.parts[index];
    const std::uint32_t choice = make.below(30);
    if (choice == 0) {
      crowd.seek(player.character, index, static_cast<double>(time = make.between(0, 0.5f)));
    } else if (choice < 10) {
      crowd.set_rate(player.character, index, layer.rate = make.between(-2, 2));
    } else if (choice < 15) {
      crowd.set_playing(player.character, index, layer.playing = make.below(3) != 0);
    } else {
      fade_left = make.between(0, 60);
      crowd.set_weight(player.character, index, layer.weight = make.between(0, 1), static_cast<double>(fade_left));
    }
  }
};

TEST_F(LongPlay, TheCpuStaysWithTheGpuAndBothWithTheTruthFor100000Frames) {
  const Model model = make.layered_character();
  const Rig rig(model);
  const RigId id = crowd.add_rig(rig, {.history = true});
  std::vector<NaivePlayer> players(12);
  for (NaivePlayer& player : players) {
    const Actor actor = spawn_actor(model, id);
    player.character = actor.character;
    for (const Layer& layer : actor.layers) player.parts.push_back({layer, layer.time, layer.weight});
  }
  for (int frame = 1; frame <= 100'000; ++frame) {
    if (frame % 20 == 0) meddle(players[make.below(players.size())]);
    const double seconds = make.between(0.005f, 0.04f);
    crowd.advance(seconds);
    for (NaivePlayer& player : players) player.step(rig, seconds);
    // A pose depends on no earlier one, so posing less often than the clock steps hides nothing.
    if (frame % 100 != 0) continue;
    gpu.begin_frame();
    crowd.pose();
    gpu.end_frame();
    if (frame % 25'000 != 0) continue;
    for (const NaivePlayer& player : players) {
      const glm::mat4 placement = crowd.placement(player.character);
      const Pose on_gpu = crowd.read_pose_now(player.character);
      EXPECT_TRUE(matches(on_gpu, reference_pose(model, player.layers(), placement), 1e-4)) << frame;
      for (std::uint32_t node = 0; node < rig.node_count(); ++node) {
        ASSERT_TRUE(is_near(placement * crowd.node_matrix(player.character, node), on_gpu.nodes[node], 1e-4)) << frame;
      }
    }
  }
}

}  // namespace
}  // namespace throng::test
