#include <array>

#include "throng/gltf/load.hpp"

#include "apps/pixels.hpp"
#include "apps/program.hpp"
#include "stage/clip_chooser.hpp"
#include "stage/formation.hpp"

namespace throng::test {

/// Pictures of the card by the real program.
class Picture : public Program {
 protected:
  static constexpr glm::vec2 size{160, 120};

  void draw(std::uint32_t count = 1, int frames = 1) {
    report = run_json({"crowd", save(), "--count", std::to_string(count), "--frames", std::to_string(frames), "--size",
                       "160x120", "--out", "a.png"})["picture"];
    picture = read_picture("a.png");
    ASSERT_EQ(glm::vec2(picture.width, picture.height), size);
    camera = {vec3_of(report["camera"]["eye"]), vec3_of(report["camera"]["target"]), report["camera"]["field_of_view"]};

    const Model model = load_gltf(path("card.gltf"));
    const Rig rig(model);
    bounds = rig.bounds();
    placements.clear();
    const apps::Formation formation(model, rig, apps::crowd_clips(rig));
    formation.for_each_place(count,
                             [&](const apps::Place& place) { placements.push_back(formation.placement(place)); });
  }

  [[nodiscard]] glm::vec2 pixel_of(const glm::vec3& in_model, std::size_t character = 0) const {
    return Lens(camera, size).pixel_of(placements[character] * glm::vec4(in_model, 1));
  }
  [[nodiscard]] Hue hue_of(const glm::vec3& in_model) const { return hue_at(picture, pixel_of(in_model)); }

  /// Expects magenta in just the pixels of the card, which its node has scaled and then moved.
  void expect_card_at(const glm::vec3& offset, float scale = 1) const {
    const std::array corners{
        pixel_of(offset + scale * glm::vec3(-1, 2, 0)), pixel_of(offset + scale * glm::vec3(1, 2, 0)),
        pixel_of(offset + scale * glm::vec3(1, 0, 0)), pixel_of(offset + scale * glm::vec3(-1, 0, 0))};
    int inside = 0;
    int wrong = 0;
    for (int index = 0; index < size.x * size.y; ++index) {
      const glm::ivec2 at(index % picture.width, index / picture.width);
      float depth = size.x;
      for (std::size_t side = 0; side < 4; ++side) {
        const glm::vec2 along = glm::normalize(corners[(side + 1) % 4] - corners[side]);
        depth = std::min(depth, glm::dot(glm::vec2(at) + 0.5f - corners[side], {-along.y, along.x}));
      }
      inside += depth > 0;
      wrong += std::abs(depth) > 0.75f && (hue_at(picture, at) == Hue::magenta) != (depth > 0);
    }
    EXPECT_GT(inside, 1000);
    EXPECT_EQ(wrong, 0);
  }

  /// 32 texels a side, with a colour in each quarter, in reading order.
  static Image quarters(const std::array<glm::u8vec4, 4>& colours) {
    Image image{32, 32};
    for (int texel = 0; texel < 32 * 32; ++texel) {
      const glm::u8vec4 colour = colours[texel / 512 * 2 + texel % 32 / 16];
      image.pixels.insert(image.pixels.end(), {colour.r, colour.g, colour.b, colour.a});
    }
    return image;
  }

  Json report;
  Image picture;
  apps::Camera camera;
  Sphere bounds;
  std::vector<glm::mat4> placements;
};

TEST_F(Picture, ShowsTheSilhouetteOfAModelOfAnySizeAndOrigin) {
  for (const float scale : {1.0f, 0.001f, 5000.0f}) {
    SCOPED_TRACE(scale);
    const glm::vec3 offset = scale * glm::vec3(300, -70, 40);
    card.json["nodes"][0]["scale"] = {scale, scale, scale};
    card.json["nodes"][0]["translation"] = {offset.x, offset.y, offset.z};
    draw();
    expect_card_at(offset, scale);
    EXPECT_NEAR((placements[0] * glm::vec4(offset, 1)).y, 0, 1e-3);
  }
}

TEST_F(Picture, FollowsThePoseFromFrameToFrame) {
  card.add_clip("Slide", {0, 1}, {0, 0, 0, 2, 0, 0});
  draw(1, 6);
  expect_card_at({0.2f, 0, 0});
  draw(1, 45);
  expect_card_at({1.5f, 0, 0});
}

TEST_F(Picture, MorphsTheModelAndLeavesOutWhatIsNotInTheScene) {
  card.primitive()["targets"][0]["POSITION"] = card.add("VEC3", {0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4});
  card.json["meshes"][0]["weights"] = {0.5};
  card.json["nodes"].push_back({{"mesh", 0}, {"translation", {0.5, 0, 0}}});
  draw();
  expect_card_at({0, 0, 2});
}

TEST_F(Picture, ShowsTheTextureTheRightWayUpWithHolesBelowTheCutoff) {
  set_texture(quarters({{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 160}, {255, 0, 255, 100}}}));
  for (const auto& [mode, last] : {std::pair{"OPAQUE", Hue::magenta}, std::pair{"MASK", Hue::none}}) {
    card.material()["alphaMode"] = mode;
    draw();
    EXPECT_EQ(hue_of({-0.5f, 1.5f, 0}), Hue::red);
    EXPECT_EQ(hue_of({0.5f, 1.5f, 0}), Hue::green);
    EXPECT_EQ(hue_of({-0.5f, 0.5f, 0}), Hue::blue);
    EXPECT_EQ(hue_of({0.5f, 0.5f, 0}), last);
  }
}

TEST_F(Picture, BlendsATextureThatIsFinerThanItsPixels) {
  set_texture(quarters({{{255, 0, 0, 255}, {0, 0, 255, 255}, {0, 0, 255, 255}, {255, 0, 0, 255}}}));
  card.primitive()["attributes"]["TEXCOORD_0"] = card.add("VEC2", {0, 300, 300, 300, 300, 0, 0, 300, 300, 0, 0, 0});
  draw();
  expect_card_at({0, 0, 0});
}

TEST_F(Picture, MultipliesTheBaseColourByVertexColours) {
  card.primitive()["attributes"]["COLOR_0"] = card.add("VEC3", {1, 1, 0, 1, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 1});
  draw();
  EXPECT_EQ(hue_of({0.5f, 0.5f, 0}), Hue::red);
  EXPECT_EQ(hue_of({-0.5f, 1.5f, 0}), Hue::blue);
}

TEST_F(Picture, LightsASurfaceAlikeWithNoNormalsTrueOnesOrReversedOnes) {
  const auto red_with = [&](const glm::vec3& normal) {
    std::vector<float> normals;
    for (int vertex = 0; vertex < 6; ++vertex) normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    if (normal != glm::vec3(0)) card.primitive()["attributes"]["NORMAL"] = card.add("VEC3", normals);
    draw();
    return pixel_at(picture, pixel_of({0, 1, 0})).r;
  };
  const int flat = red_with({0, 0, 0});
  EXPECT_NEAR(red_with({0, 0, 1}), flat, 2);
  EXPECT_NEAR(red_with({0, 0, -1}), flat, 2);
  EXPECT_LT(red_with({0.96f, 0, 0.28f}), flat - 40);
}

TEST_F(Picture, FramesEveryCharacterOfASmallCrowd) {
  draw(40);
  EXPECT_EQ(report["visible"], 40);
  EXPECT_EQ(report["triangles"], 80);
  for (std::size_t character = 0; character < 40; ++character) {
    for (const glm::vec3 corner : {glm::vec3(-1, 0, 0), {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}}) {
      EXPECT_EQ(glm::clamp(pixel_of(corner, character), {0, 0}, size), pixel_of(corner, character));
    }
    EXPECT_EQ(hue_at(picture, pixel_of({0, 1.5f, 0}, character)), Hue::magenta) << character;
  }
}

TEST_F(Picture, CullsJustTheCharactersWhoseSpheresAreOutOfView) {
  draw(6000);
  const glm::dmat4 view = glm::lookAt(glm::dvec3(camera.eye), glm::dvec3(camera.target), {0, 1, 0});
  const double up = camera.field_of_view / 2;
  const double sideways = std::atan(std::tan(up) * size.x / size.y);
  int surely = 0;
  int perhaps = 0;
  for (const glm::mat4& placement : placements) {
    const glm::dvec3 centre = view * glm::dvec4(placement * glm::vec4(bounds.centre, 1));
    const double outside = std::max(std::abs(centre.x) * std::cos(sideways) + centre.z * std::sin(sideways),
                                    std::abs(centre.y) * std::cos(up) + centre.z * std::sin(up));
    const double radius = bounds.radius * glm::length(placement[0]);
    surely += outside < radius - 1e-3;
    perhaps += outside < radius + 1e-3;
  }
  ASSERT_GT(surely, 1000);
  ASSERT_LT(perhaps, 5000);
  EXPECT_GE(report["visible"], surely);
  EXPECT_LE(report["visible"], perhaps);
}

}  // namespace throng::test
