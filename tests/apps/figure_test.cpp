#include "figure/figure.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "throng/anim/pose.hpp"

namespace throng::test {

class Figure : public ::testing::Test {
 protected:
  [[nodiscard]] Pose pose_at(std::string_view name, double phase) const {
    const std::uint32_t clip = rig.find_clip(name).value();
    const Layer layers[] = {{.clip = clip, .time = phase * rig.clips()[clip].duration, .wrap = Wrap::clamp}};
    return evaluate_pose(rig, layers);
  }

  [[nodiscard]] glm::vec3 place_of(std::string_view node, const Pose& pose) const {
    return pose.nodes.at(std::ranges::find(model.nodes, node, &Node::name) - model.nodes.begin())[3];
  }

  static float lowest(const Pose& pose) {
    return std::ranges::min(pose.vertices.positions, {}, [](const glm::vec3& at) { return at.y; }).y;
  }

  Model model = apps::make_figure();
  Rig rig{model};
};

TEST_F(Figure, HasClipsThatEndAsTheyBegin) {
  ASSERT_EQ(rig.clips().size(), 5);
  for (const ClipInfo& clip : rig.clips()) {
    const glm::vec3 start = place_of("RightHand", pose_at(clip.name, 0));
    EXPECT_LT(glm::distance(start, place_of("RightHand", pose_at(clip.name, 1))), 1e-5) << clip.name;
    EXPECT_GT(glm::distance(start, place_of("RightHand", pose_at(clip.name, 0.3))), 0.01) << clip.name;
  }
}

TEST_F(Figure, KeepsAFootOnTheGroundWhenItWalksAndLeavesItWhenItRuns) {
  float flight = 0;
  for (int step = 0; step < 40; ++step) {
    EXPECT_NEAR(lowest(pose_at("Walk", step / 40.0)), 0, 0.025) << step;
    EXPECT_GT(lowest(pose_at("Run", step / 40.0)), -0.025) << step;
    flight = std::max(flight, lowest(pose_at("Run", step / 40.0)));
  }
  EXPECT_GT(flight, 0.04);
}

TEST_F(Figure, SwingsEachArmAgainstItsLegAndPushesTheGroundBack) {
  const Pose landing = pose_at("Walk", 0);
  EXPECT_GT(place_of("LeftFoot", landing).z, place_of("RightFoot", landing).z + 0.4);
  EXPECT_LT(place_of("LeftHand", landing).z, place_of("RightHand", landing).z - 0.3);
  for (int step = 1; step < 10; ++step) {
    EXPECT_LT(place_of("LeftFoot", pose_at("Walk", (step + 1) / 20.0)).z,
              place_of("LeftFoot", pose_at("Walk", step / 20.0)).z)
        << step;
  }
}

TEST_F(Figure, WindsItsTrianglesToAgreeWithItsNormals) {
  EXPECT_EQ(apps::figure_palettes().size(), model.materials.size());
  for (const Primitive& primitive : model.meshes[0].primitives) {
    for (std::size_t first = 0; first < primitive.triangles.size(); first += 3) {
      const std::uint32_t* corner = &primitive.triangles[first];
      const glm::vec3 origin = primitive.positions[corner[0]];
      const glm::vec3 face =
          glm::cross(primitive.positions[corner[1]] - origin, primitive.positions[corner[2]] - origin);
      ASSERT_GT(glm::dot(face, primitive.normals[corner[0]]), 0);
    }
  }
}

}  // namespace throng::test
