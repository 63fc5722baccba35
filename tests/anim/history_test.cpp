#include "anim/crowd_fixture.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

/// A point whose x is its clip's time plus its placement's.
class History : public CrowdTest {
 protected:
  using Xs = std::pair<float, float>;

  History() { gpu.begin_frame(); }

  Character spawn_at(float x, Side placement = on_cpu) {
    return crowd.spawn(rig, moved_by(x), {{.clip = 0}}, {.placement = placement});
  }

  void play_next_frame() {
    next_frame();
    crowd.advance(1);
    crowd.pose();
  }

  /// Before, and now.
  Xs xs(Character character) {
    const Sighting seen = shaders.probe(rig)[character.row];
    return {seen.previous_position.x, seen.position.x};
  }

  RigId rig = crowd.add_rig(Rig(moving_point(1024)), {.history = true});
};

TEST_F(History, PreviousIsTheFrameJustBeforeWhateverIsDoneInEither) {
  for (const Side owner : {on_cpu, on_gpu}) {
    const Character character = spawn_at(100, owner);
    const auto place = [&](Call call, float x) {
      if (owner == on_gpu) shaders.call(call, {.character = character, .matrix = moved_by(x)});
      if (owner == on_cpu)
        (crowd.*(call == Call::teleport ? &Crowd::teleport : &Crowd::set_placement))(character, moved_by(x));
    };
    crowd.pose();
    place(Call::set_placement, 200);
    EXPECT_EQ(xs(character), Xs(200, 200)) << "New.";
    play_next_frame();
    EXPECT_EQ(xs(character), Xs(200, 201));

    next_frame();
    place(Call::set_placement, 250);
    for (int twice = 0; twice < 2; ++twice) {
      crowd.advance(1);
      crowd.pose();
    }
    place(Call::set_placement, 300);
    EXPECT_EQ(xs(character), Xs(201, 303)) << "Moved and posed twice.";
    next_frame();
    EXPECT_EQ(xs(character), Xs(303, 303)) << "Left alone.";
    play_next_frame();
    EXPECT_EQ(xs(character), Xs(303, 304));

    play_next_frame();
    place(Call::teleport, 900);
    place(Call::set_placement, 500);
    EXPECT_EQ(xs(character), Xs(505, 505)) << "Teleported.";
    play_next_frame();
    place(Call::set_placement, 600);
    EXPECT_EQ(xs(character), Xs(505, 606));
  }
}

TEST_F(History, ARowsNextOwnerStartsStillAndNobodyElseIsTouched) {
  const Character gone = spawn_at(100);
  const Character bystander = spawn_at(200);
  crowd.pose();
  play_next_frame();
  next_frame();
  crowd.set_placement(gone, moved_by(150));
  crowd.set_placement(bystander, moved_by(300));
  crowd.destroy(gone);
  const Character heir = spawn_at(400);
  ASSERT_EQ(heir.row, gone.row);
  for (int i = 0; i < 2500; ++i) spawn_at(0);
  crowd.advance(1);
  crowd.pose();
  EXPECT_EQ(xs(heir), Xs(401, 401));
  EXPECT_EQ(xs(bystander), Xs(201, 302));

  const Character late = spawn_at(500);
  next_frame();
  crowd.set_placement(late, moved_by(600));
  crowd.advance(1);
  crowd.pose();
  EXPECT_EQ(xs(late), Xs(601, 601)) << "It was not posed in the frame of its spawn.";
  EXPECT_EQ(xs(heir), Xs(401, 402));
}

TEST_F(History, SpawningAndDestroyingWithNoFramePilesNothingUp) {
  const auto churn = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const Character character = spawn_at(1);
      crowd.set_placement(character, moved_by(2));
      crowd.destroy(character);
    }
  };
  const Character kept = spawn_at(7);
  churn(1);
  gpu.wait();
  const std::uint64_t used = gpu.memory().used_bytes;
  EXPECT_EQ(count_allocations([&] { churn(50'000); }), 0);
  EXPECT_EQ(gpu.memory().used_bytes, used);
  EXPECT_LE(bytes_uploaded_by([&] { churn(50'000); }), 192 + 64);
  crowd.pose();
  EXPECT_EQ(xs(kept), Xs(7, 7));
}

TEST_F(History, KeepsMatricesMorphWeightsAndSkinnedPositions) {
  const Model model = make.layered_character();
  const RigId full = crowd.add_rig(Rig(model), {.history = true});
  Actor actor = spawn_actor(model, full);
  crowd.pose();
  const Actor before = actor;
  next_frame();
  actor.placement = to_matrix(make.transform());
  actor.layers = {{.clip = 0, .time = 0.3}};
  crowd.set_placement(actor.character, actor.placement);
  for (std::uint32_t index = 0; index < max_layers; ++index)
    crowd.set_layer(actor.character, index, index == 0 ? actor.layers[0] : Layer{});
  crowd.pose();
  Skinner skinner(crowd, full, {.tangents = true, .previous_positions = true});
  skinner.skin({&actor.character, 1});

  Vertices vertices = skinner.read_now(0);
  EXPECT_TRUE(matches(vertices, actor.expected()));
  const ReferencePose old = before.expected();
  for (std::size_t v = 0; v < old.positions.size(); ++v) {
    ASSERT_LT(glm::distance(glm::dvec3(vertices.previous_positions[v]), old.positions[v]), 1e-4) << v;
  }
  const Sighting seen = shaders.probe(full, {.vertex = 3, .skinner = &skinner})[0];
  EXPECT_LT(glm::distance(glm::dvec3(seen.previous_position), old.positions[3]), 1e-4);
  EXPECT_LT(glm::distance(glm::dvec3(seen.skinned_previous_position), old.positions[3]), 1e-4);
  EXPECT_LT(glm::distance(glm::dvec4(seen.skinned_tangent), actor.expected().tangents[3]), 1e-4);
  EXPECT_EQ(glm::mat4(seen.previous_placement), before.placement);
  const Skin& skin = model.skins[0];
  for (std::size_t age = 0;
       const ReferencePose& pose : {reference_pose(model, actor.layers), reference_pose(model, before.layers)}) {
    EXPECT_TRUE(is_near(glm::mat4(seen.matrices[age]),
                        pose.nodes[skin.joints[0]] * glm::dmat4(skin.inverse_bind_matrices[0]), 1e-4));
    EXPECT_NEAR(seen.morph_weights[age++], pose.morph_weights[0][0], 1e-5);
  }
  EXPECT_TRUE(is_near(crowd.read_skin_matrices_now(actor.character, 0)[0], glm::mat4(seen.matrices[0])));
}

TEST_F(History, ARigWithoutItShowsNoMotion) {
  rig = crowd.add_rig(Rig(moving_point(1024)));
  const Character character = spawn_at(100);
  crowd.pose();
  play_next_frame();
  crowd.teleport(character, moved_by(200));
  EXPECT_EQ(xs(character), Xs(201, 201));
}

}  // namespace
}  // namespace throng::test
