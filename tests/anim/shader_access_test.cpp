#include "throng/anim/skinner.hpp"
#include "throng/gpu/pipeline.hpp"
#include "throng/mirror/transfer.hpp"

#include "anim/crowd_fixture.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t probe_spirv[] =
#include "probe.comp.inc"
    ;

class ShaderAccess : public CrowdTest {
 protected:
  struct Answer {
    std::uint32_t posed;
    glm::mat4x3 placement;
    Sphere bounds;
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec3 skinned_position;
    glm::vec3 skinned_normal;
  };

  std::array<Answer, 5> probe(std::uint32_t part, std::uint32_t vertex, std::uint32_t first_vertex = 0) {
    std::array<Answer, 5> answers{};
    Buffer buffer(gpu, {.size = sizeof answers});
    const struct {
      RigView rig;
      SkinnedView skinned;
      DeviceAddress answers;
      std::uint32_t part, vertex, first_vertex;
    } push{crowd.view(rig), skinner.view(), buffer.address(), part, vertex, first_vertex};
    std::vector<Use> uses(crowd.uses(rig).begin(), crowd.uses(rig).end());
    uses.insert(uses.end(), {skinner.use(), buffer.use(Access::write)});
    pipeline.dispatch({.groups = answers.size(), .push = bytes_of(push), .uses = uses});
    read_now(buffer, writable_bytes_of(answers));
    return answers;
  }

  Model model = make.character();
  RigId rig = crowd.add(Rig(model));
  Skinner skinner{crowd, rig};
  Pipeline pipeline{gpu, {.spirv = probe_spirv}};
};

TEST_F(ShaderAccess, ShowsOnlyCharactersThatLiveAndHaveTheirOwnPose) {
  EXPECT_EQ(probe(0, 0)[0].posed, 0);
  std::array<Character, 4> characters;
  for (Character& character : characters) character = crowd.spawn(rig);
  crowd.pose();
  crowd.despawn(characters[1]);
  crowd.despawn(characters[2]);
  crowd.spawn(rig);
  const auto posed = [&] {
    std::string flags;
    for (const Answer& answer : probe(0, 0)) flags += std::to_string(answer.posed);
    return flags;
  };
  EXPECT_EQ(posed(), "10010");
  crowd.pose();
  EXPECT_EQ(posed(), "11010");
}

TEST_F(ShaderAccess, GivesPlacementBoundsAndTheVerticesOfEveryPart) {
  spawn_actor(model, rig);
  Actor actor = spawn_actor(model, rig);
  crowd.pose();
  actor.placement = to_matrix({.translation = {50, 0, 0}, .rotation = make.transform().rotation, .scale = {1, -3, 2}});
  crowd.set_placement(actor.character, actor.placement);
  skinner.skin({&actor.character, 1});
  const ReferencePose expected = actor.expected();
  for (std::uint32_t index = 0; const Part& part : crowd.rig(rig).parts()) {
    const auto answers = probe(index++, 2, part.first_vertex);
    const Answer& answer = answers[actor.character.row];
    EXPECT_EQ(glm::mat4(answer.placement), actor.placement);
    EXPECT_LT(glm::distance(glm::dvec3(answer.position), expected.positions[part.first_vertex + 2]), 1e-4);
    EXPECT_LT(glm::distance(glm::dvec3(answer.normal), expected.normals[part.first_vertex + 2]), 1e-4);
    EXPECT_LT(glm::distance(answers[0].skinned_position, answer.position), 1e-4);
    EXPECT_LT(glm::distance(answers[0].skinned_normal, answer.normal), 1e-4);
    EXPECT_LT(glm::distance(answer.bounds.centre, answer.position), answer.bounds.radius);
    EXPECT_NEAR(answer.bounds.radius / crowd.rig(rig).bounds().radius, 3, 1e-4);
  }
}

TEST_F(ShaderAccess, GivesZeroOutOfRange) {
  const Character character = crowd.spawn(rig);
  crowd.pose();
  skinner.skin({&character, 1});
  EXPECT_EQ(probe(3, 0)[0].position, glm::vec3(0));
  EXPECT_EQ(probe(1, 3)[0].position, glm::vec3(0));
  EXPECT_EQ(probe(0, 160)[0].skinned_position, glm::vec3(0));
  EXPECT_EQ(probe(0, 0)[1].skinned_position, glm::vec3(0));
}

}  // namespace
}  // namespace throng::test
