#include "render/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "throng/mirror/transfer.hpp"

#include "apps/pixels.hpp"
#include "figure/figure.hpp"
#include "render/device/canvas.hpp"
#include "render/geometry/bones.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace throng::test {
namespace {

/// A rippled square in the xy plane, two metres a side and standing on the origin. Its texture is red on the left and
/// blue on the right. `soup` gives each triangle vertices of its own, as a flat-shaded export does.
Model rippled_sheet(std::uint32_t cells, bool soup) {
  Primitive sheet{.material = 0};
  const auto add_vertex = [&](std::uint32_t index) {
    const glm::vec2 at = glm::vec2(index % (cells + 1), index / (cells + 1)) / static_cast<float>(cells);
    sheet.positions.emplace_back(2 * at.x - 1, 2 * at.y, 0.02f * std::sin(20 * at.x) * std::sin(20 * at.y));
    sheet.texture_coordinates.push_back(0.25f + at / 2.0f);
  };
  for (std::uint32_t index = 0; !soup && index < (cells + 1) * (cells + 1); ++index) add_vertex(index);
  for (std::uint32_t cell = 0; cell < cells * cells; ++cell) {
    for (const std::uint32_t corner : {0U, 1U, cells + 2, 0U, cells + 2, cells + 1}) {
      const std::uint32_t index = cell + cell / cells + corner;
      sheet.triangles.push_back(soup ? sheet.positions.size() : index);
      if (soup) add_vertex(index);
    }
  }
  Image halves{.width = 64, .height = 1};
  for (int texel = 0; texel < 64; ++texel) {
    const std::uint8_t red = texel < 32 ? 255 : 0;
    halves.pixels.insert(halves.pixels.end(), {red, 0, static_cast<std::uint8_t>(255 - red), 255});
  }
  return {.nodes = {{.mesh = 0}},
          .meshes = {{.primitives = {sheet}}},
          .materials = {{.base_colour_image = 0}},
          .images = {halves}};
}

/// One triangle, which covers a quarter of the square on its bounds' diagonal, many times in one place.
Model stacked_triangles(std::size_t count) {
  const Primitive triangle{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .triangles = {0, 1, 2}};
  return {.name = "stack", .nodes = std::vector<Node>(count, {.mesh = 0}), .meshes = {{.primitives = {triangle}}}};
}

}  // namespace

TEST(Levels, GoFromTheWholeModelToAFewDozenTriangles) {
  for (const Model& model : {apps::make_figure(), rippled_sheet(60, false), rippled_sheet(60, true)}) {
    std::size_t triangles = 0;
    for (const Primitive& primitive : model.meshes[0].primitives) triangles += primitive.triangles.size() / 3;
    const apps::Geometry geometry = apps::build_geometry(model, Rig(model), {});
    EXPECT_EQ(geometry.levels.front().triangles, triangles);
    EXPECT_EQ(geometry.levels.front().error, 0);
    EXPECT_GT(geometry.levels.back().triangles, 0);
    EXPECT_LT(geometry.levels.back().triangles, 60);
    EXPECT_TRUE(std::ranges::is_sorted(geometry.levels, {}, &apps::Level::error));
    EXPECT_LT(std::ranges::max(geometry.indices), geometry.vertices.size());
  }
}

TEST(Levels, GetSmallEvenWhereNothingCanBeSimplified) {
  Model points = stacked_triangles(500);
  points.meshes[0].primitives[0].triangles = {0, 0, 0};
  for (const Model& model : {stacked_triangles(3000), points}) {
    const apps::Geometry geometry = apps::build_geometry(model, Rig(model), {});
    EXPECT_GT(geometry.levels.back().triangles, 0);
    EXPECT_LT(geometry.levels.back().triangles, 60);
  }
}

TEST(Levels, LeaveNoHolesInAModelThatIsSmallAlready) {
  const Model model = stacked_triangles(50);
  EXPECT_EQ(apps::build_geometry(model, Rig(model), {}).levels.back().triangles, 50);
}

TEST(Levels, AreRefusedForTrianglesThatCoverTheModelOverAndOver) {
  const Model model = stacked_triangles(4100);
  EXPECT_TRUE(fails([&] { (void)apps::build_geometry(model, Rig(model), {}); }, ErrorCode::limit_exceeded,
                    {"stack", "1025 times", "1024"}));
}

// Sorting them for the vertex cache would take the square of their number.
TEST(Levels, KeepTheOrderOfThousandsOfTrianglesAroundOneVertex) {
  constexpr std::uint32_t count = 5000;
  Primitive fan;
  for (std::uint32_t step = 0; step < count; ++step) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / count;
    fan.positions.emplace_back(std::cos(angle), std::sin(angle), 0);
    fan.triangles.insert(fan.triangles.end(), {count, step * 7 % count, (step * 7 + 1) % count});
  }
  fan.positions.emplace_back(0, 0, 0);
  const Model model{.nodes = {{.mesh = 0}}, .meshes = {{.primitives = {fan}}}};
  const apps::Geometry geometry = apps::build_geometry(model, Rig(model), {});
  EXPECT_TRUE(std::ranges::equal(std::span(geometry.indices).first(3 * count), fan.triangles));
  EXPECT_LT(geometry.levels.back().triangles, 60);
}

/// The renderer as a viewer uses it: its own camera, and many frames.
class Renderer : public GpuTest {
 protected:
  Character spawn_at(const glm::vec3& place) { return crowd.spawn(rig, glm::translate(glm::mat4(1.0f), place)); }

  Image draw(const apps::Camera& camera) {
    gpu.begin_frame();
    crowd.pose();
    renderer.draw({.camera = camera, .haze_distance = 1e6, .shadow_reach = 30}, canvas.target());
    gpu.end_frame();
    return canvas.read();
  }

  static glm::ivec2 pixel_of(const apps::Camera& camera, const glm::vec3& point) {
    return Lens(camera, {128, 128}).pixel_of(point);
  }

  Model model = rippled_sheet(40, true);
  Crowd crowd{gpu};
  RigId rig = crowd.add_rig(Rig(model));
  apps::Device device{gpu};
  apps::Canvas canvas{device, {128, 128}};
  apps::Renderer renderer{device,       crowd,          rig, apps::build_geometry(model, crowd.rig(rig), {}),
                          model.images, canvas.target()};
};

TEST_F(Renderer, DrawsFewerTrianglesFromAfarInTheSameColours) {
  spawn_at({0, 0, 0});
  std::uint64_t nearer = 2 * 40 * 40 + 1;
  for (const float away : {1.5f, 5.0f, 40.0f}) {
    const apps::Camera camera{.eye = {0, 1, away}, .target = {0, 1, 0}, .field_of_view = 0.8f};
    const Image picture = draw(camera);
    EXPECT_LT(renderer.counts().triangles, nearer) << away;
    nearer = renderer.counts().triangles;
    EXPECT_EQ(hue_at(picture, pixel_of(camera, {-0.55f, 1, 0})), Hue::red) << away;
    EXPECT_EQ(hue_at(picture, pixel_of(camera, {0.55f, 1, 0})), Hue::blue) << away;
  }
}

TEST_F(Renderer, ChangesLevelJustWhereTheErrorCanNoLongerBeSeen) {
  constexpr float unseen_angle = 0.002f;
  constexpr float scale = 0.5f;
  const apps::Geometry geometry = apps::build_geometry(model, crowd.rig(rig), {});
  const apps::Camera camera{.eye = {3, 4, 5}, .target = {3, 4, 0}};
  apps::DrawList list(crowd, rig, geometry, {});
  std::uint64_t triangles = 0;
  for (std::size_t level = 1; level < geometry.levels.size(); ++level) {
    ASSERT_GT(geometry.levels[level].error, 1.02f * geometry.levels[level - 1].error);
    for (const float off : {0.995f, 1.005f}) {
      const float away = scale * (std::numbers::sqrt2_v<float> + off * geometry.levels[level].error / unseen_angle);
      crowd.spawn(
          rig, glm::scale(glm::translate(glm::mat4(1.0f), camera.eye - glm::vec3(0, scale, away)), glm::vec3(scale)));
      crowd.pose();
      list.cull(apps::view_projection(camera, 1), camera.eye, unseen_angle);
      triangles += geometry.levels[off < 1 ? level - 1 : level].triangles;
      ASSERT_EQ(list.counts().triangles, triangles) << "level " << level << ", " << off;
    }
  }
}

TEST_F(Renderer, FollowsACrowdThatGrowsAndShrinks) {
  const apps::Camera camera{.eye = {0, 1, 10}, .target = {0, 1, 0}};
  EXPECT_EQ(hue_at(draw(camera), pixel_of(camera, {-0.5f, 1, 0})), Hue::none);
  const Character first = spawn_at({0, 0, 0});
  for (int behind = 0; behind < 300; ++behind) spawn_at({0, 0, 50 + behind});
  spawn_at({-1, 0, -5});
  EXPECT_EQ(hue_at(draw(camera), pixel_of(camera, {-0.4f, 1, 0})), Hue::red);
  EXPECT_EQ(renderer.counts().characters, 2);
  crowd.destroy(first);
  EXPECT_EQ(hue_at(draw(camera), pixel_of(camera, {-0.4f, 1, 0})), Hue::blue);
  EXPECT_EQ(renderer.counts().characters, 1);
}

TEST_F(Renderer, IdentifiesTheNearestCharacterToThePixel) {
  const apps::Camera camera{.eye = {0, 1, 10}, .target = {0, 1, 0}};
  // Two triangles have no simpler level, whose edge might be a pixel away.
  model = rippled_sheet(1, false);
  rig = crowd.add_rig(Rig(model));
  apps::Renderer exact(device, crowd, rig, apps::build_geometry(model, crowd.rig(rig), {}), model.images,
                       canvas.target());
  const Character behind = spawn_at({1, 0, -3});
  const Character before = spawn_at({0, 0, 0});
  crowd.pose();
  const Buffer answer(gpu, {.size = 4});
  const auto identify = [&](glm::ivec2 pixel) {
    exact.identify({.camera = camera}, {128, 128}, pixel, answer);
    std::uint32_t word = 0;
    read_now(answer, writable_bytes_of(word));
    return word;
  };
  const glm::ivec2 corner = pixel_of(camera, {1, 2, 0});
  EXPECT_EQ(identify(corner + glm::ivec2(-1, 1)), before.row + 1);
  EXPECT_EQ(identify(corner + glm::ivec2(-1, -1)), 0);
  const glm::ivec2 edge = pixel_of(camera, {1, 1, 0});
  EXPECT_EQ(identify(edge + glm::ivec2(-1, 0)), before.row + 1);
  EXPECT_EQ(identify(edge + glm::ivec2(1, 0)), behind.row + 1);
}

TEST_F(Renderer, DrawsABoneFromEachJointToItsChildThroughTheBody) {
  model.nodes.push_back({.parent = 0, .rest = {.translation = {0.8f, 1.6f, -0.2f}}});
  rig = crowd.add_rig(Rig(model));
  apps::Geometry geometry = apps::build_geometry(model, crowd.rig(rig), {});
  apps::add_bones(geometry, model);
  apps::Renderer with_bones(device, crowd, rig, geometry, model.images, canvas.target());
  const glm::vec3 place(5, 0, -2);
  spawn_at(place);
  crowd.pose();
  const glm::vec3 on_the_bone = place + glm::vec3(0.2f, 0.4f, -0.05f);
  const auto seen_at = [&](const glm::vec3& point, bool skeletons) {
    const apps::Camera camera{.eye = point + glm::vec3(0, 0, 2), .target = point, .field_of_view = 0.1f};
    with_bones.draw({.camera = camera}, canvas.target(), {.skeletons = skeletons});
    return pixel_at(canvas.read(), {64, 64});
  };
  const glm::ivec3 cyan(0, 255, 255);
  EXPECT_EQ(seen_at(on_the_bone, true), cyan);
  EXPECT_NE(seen_at(on_the_bone, false), cyan);
  EXPECT_NE(seen_at(on_the_bone + glm::vec3(0.05f, 0, 0), true), cyan);
}

TEST_F(Renderer, CastsAShadowAwayFromTheSunFromAnySideOfView) {
  const glm::vec3 shaded(1.3f, 0, -0.75f);  // The sun is to the left and in front.
  const glm::vec3 lit(-1.3f, 0, 0.75f);
  const Character caster = spawn_at({0, 0, 0});
  for (const glm::vec3 eye : {glm::vec3(2, 9, 2), {9, 4, 0}, {-1, 9, -3}}) {
    const apps::Camera camera{.eye = eye, .target = {0, 0, 0}};
    const Image picture = draw(camera);
    EXPECT_LT(pixel_at(picture, pixel_of(camera, shaded)).r, pixel_at(picture, pixel_of(camera, lit)).r - 50) << eye.x;
  }
  const apps::Camera on_the_shadow{.eye = {2, 1, -6}, .target = {2, 0, -1.2f}, .field_of_view = 0.01f};
  const int with_caster = pixel_at(draw(on_the_shadow), {64, 64}).r;
  crowd.destroy(caster);
  EXPECT_LT(with_caster, pixel_at(draw(on_the_shadow), {64, 64}).r - 50);
}

}  // namespace throng::test
