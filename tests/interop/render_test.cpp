#include "throng/kernel/render.hpp"

#include <random>

#include <glm/vec4.hpp>

#include "interop/application.hpp"
#include "interop/coins.hpp"
#include "render_kernels.kernels.hpp"
#include "support/heap.hpp"

namespace throng::test {
namespace {

struct Paint {
  glm::ivec4 colour{0};
};
THRONG_FIELDS(Paint, colour);

/// So wide that its archetypes have short chunks.
struct Bulk {
  std::array<int, 1024> words{};
};
THRONG_FIELDS(Bulk, words);

struct Chosen {};
THRONG_COMPONENT(Chosen);
struct Hidden {};
THRONG_COMPONENT(Hidden);

/// What a shader saw of one instance.
struct Sight {
  Entity entity;
  int serial = 0;
  int alpha = 0;
  int painted = 0;
  int chosen = 0;

  friend bool operator==(const Sight&, const Sight&) = default;
  friend std::ostream& operator<<(std::ostream& out, const Sight& sight) {
    return out << sight.entity.index << ":" << sight.serial << " " << sight.alpha << " " << sight.painted
               << sight.chosen;
  }
};

RenderQuery things() { return render_query<Serial, Optional<Paint>, Entity, Optional<Chosen>>("things"); }

/// Writes a `Sight` for each instance, and for one past the end.
std::string looking_shader() {
  return "#version 460\nlayout(push_constant) uniform Push { uvec2 things; uvec2 sights; } push;\n" +
         render_glsl(things(), "push.things") + R"(
layout(local_size_x = 64) in;
struct Sight { Entity entity; int serial; int alpha; int painted; int chosen; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Sights { Sight at[]; };
void main() {
  for (uint i = gl_LocalInvocationID.x; i <= things_size(); i += 64u) {
    Sights(push.sights).at[i] = Sight(things_get_Entity(i), things_get_Serial(i).value, things_get_Paint(i).colour.w,
                                      int(things_has_Paint(i)), int(things_has_Chosen(i)));
  }
})";
}

class Rendering : public ::testing::Test {
 protected:
  /// Entity `i` has serial `i`, and lands in one of sixteen archetypes unless `mixed` is false.
  void spawn(int how_many, bool mixed = true) {
    for (int i = 0; i < how_many; ++i) {
      const Entity entity = world.spawn(Serial{static_cast<int>(entities.size())});
      const unsigned kind = mixed ? dice() % 16 : 0;
      if ((kind & 1) != 0) world.add(entity, Paint{{1, 2, 3, 1000 + i}});
      if ((kind & 2) != 0) world.add(entity, Chosen{});
      if ((kind & 4) != 0) world.add(entity, Hidden{});
      if ((kind & 8) != 0) world.add(entity, Bulk{});
      entities.push_back(entity);
    }
  }

  /// By the CPU's own means, with `raised` added to each serial.
  std::vector<Sight> expected(int raised = 0) {
    std::vector<Sight> all;
    for (const Entity entity : world.select<Serial, Without<Hidden>>()) {
      const auto* paint = world.find<Paint>(entity);
      const auto serial = static_cast<int>(std::ranges::find(entities, entity) - entities.begin());
      all.push_back({entity, serial + raised, paint != nullptr ? paint->colour.w : 0, paint != nullptr,
                     world.has<Chosen>(entity)});
    }
    all.emplace_back();
    return all;
  }

  RenderBatch prepare() {
    const RenderBatch batch = system.prepare();
    push = {batch.address, sights.address()};
    uses.assign(batch.uses.begin(), batch.uses.end());
    uses.push_back(sights.use(Access::write));
    count = batch.count;
    return batch;
  }

  void look() {
    prepare();
    looker.dispatch({.groups = 1, .push = bytes_of(push), .uses = uses});
  }

  std::vector<Sight> seen() const {
    std::vector<Sight> all(count + 1);
    read_now(sights, std::as_writable_bytes(std::span(all)));
    return all;
  }

  Application app;
  Context gpu{app.options()};
  World world{gpu};
  RenderSystem system{world, things(), world.filter<Without<Hidden>>()};
  Buffer sights{gpu, {.size = 20'000 * sizeof(Sight)}};
  std::vector<std::uint32_t> spirv = shader_compiler(gpu).compile({.text = looking_shader()});
  Pipeline looker{gpu, {.spirv = spirv}};
  std::vector<Entity> entities;
  std::mt19937 dice{7};
  std::array<DeviceAddress, 2> push{};
  std::vector<Use> uses;
  std::uint32_t count = 0;
};

}  // namespace

TEST_F(Rendering, InstancesAreTheMatchingEntitiesThroughEveryChange) {
  look();
  EXPECT_EQ(seen(), std::vector<Sight>(1)) << "an empty world";
  world.spawn(Paint{});
  spawn(4500, false);
  int raised = 0;
  for (const int more : {1, 3, 10, 3000, 0}) {
    for (int i = 0; i < more; ++i) {
      spawn(1);
      world.set(entities.back(), Serial{static_cast<int>(entities.size()) - 1 + raised});
    }
    world.run(kernels::raise_serial, on_gpu, 10);
    raised += 10;
    for (int i = 0; i < 200; ++i) {
      const Entity entity = entities[dice() % entities.size()];
      if (world.contains(entity)) i % 2 == 0 ? world.destroy(entity) : world.add(entity, Chosen{});
    }
    world.trim();
    look();
    EXPECT_EQ(seen(), expected(raised));
  }
  EXPECT_EQ(world.statistics().bytes_read_back, 0);

  const std::vector<std::byte> snapshot = world.save();
  world.destroy_all();
  look();
  EXPECT_EQ(count, 0);
  world.load(snapshot);
  look();
  EXPECT_EQ(seen(), expected(raised));
}

TEST_F(Rendering, ADrawInThrongsCommandsStandsBetweenTheKernelsRoundIt) {
  spawn(100);
  world.run(kernels::raise_serial, on_gpu, 1);
  look();
  gpu.wait();
  app.driver.commands.clear();
  world.run(kernels::raise_serial, on_gpu, 10);
  (void)vulkan_commands(gpu, system.prepare().uses);
  world.run(kernels::raise_serial, on_gpu, 100);
  look();
  world.run(kernels::raise_serial, on_gpu, 1000);
  EXPECT_EQ(app.driver.commands, "BDAADBDBD");
  EXPECT_EQ(seen(), expected(111));
}

TEST_F(Rendering, ADrawInTheApplicationsCommandsSeesNothingThatCameLater) {
  spawn(5000);
  world.run(kernels::raise_serial, on_gpu, 5);
  const std::vector<Sight> before = expected(5);
  app.driver.hold = true;
  prepare();
  const VulkanPoint ready = vulkan_hand_over(gpu, uses);
  vulkan_take_back(gpu, app.next_point());
  for (int frame = 0; frame < 3; ++frame) {
    gpu.begin_frame();
    world.run(kernels::raise_serial, on_gpu, 1000);
    world.destroy_all(frame == 0 ? world.filter<Chosen>() : Filter{});
    world.trim();
    spawn(500);
    (void)vulkan_commands(gpu, system.prepare().uses);
    gpu.end_frame();
    app.driver.release();
  }
  app.run(spirv, bytes_of(push), ready);
  app.wait();
  EXPECT_EQ(seen(), before);
}

TEST_F(Rendering, NothingIsCopiedOrAllocatedAndOnlyChangesAreUploaded) {
  spawn(1000, false);
  look();
  gpu.wait();
  const Statistics start = gpu.statistics();
  look();
  EXPECT_EQ(count_allocations([&] { (void)system.prepare(); }), 0);
  world.set(entities[7], Serial{-1});
  look();
  const Statistics spent = gpu.statistics() - start;
  EXPECT_EQ(spent.bytes_uploaded, sizeof(Serial));
  EXPECT_EQ(spent.copies + spent.rows_moved, 0);
  EXPECT_EQ(spent.dispatches, 3) << "two looks and one upload";
  EXPECT_EQ(seen()[7].serial, -1);
}

TEST_F(Rendering, RunsInASchedulesOrderFromASystemThatTakesTheWorld) {
  spawn(50);
  world.add_system("before", [](Serial& serial) { serial.value += 3; });
  world.add_system("draw", [this](World&) { look(); });
  world.add_system("after", kernels::raise_serial, on_gpu, 40);
  world.step();
  EXPECT_EQ(seen(), expected(3));
  EXPECT_TRUE(fails([&] { world.each([&](Serial&) { look(); }); }, ErrorCode::invalid_state,
                    {"render system 'things'", "World&"}));
}

TEST_F(Rendering, SystemsThatShareAKernelAreLabelledAndTimedApart) {
  spawn(10);
  world.add_system("early", kernels::raise_serial, on_gpu, 1);
  world.add_system("late", kernels::raise_serial, on_gpu, 2);
  world.step();
  gpu.wait();
  gpu.begin_frame();
  gpu.set_pass_timing(true);
  app.driver.labels.clear();
  world.step();
  gpu.end_frame();
  gpu.wait();
  EXPECT_EQ(app.driver.labels, "early()late()");
  EXPECT_THAT(gpu.pass_times(), ::testing::ElementsAre(::testing::Field(&PassTime::label, "early"),
                                                       ::testing::Field(&PassTime::label, "late")));
}

TEST_F(Rendering, MistakesAreNamed) {
  const auto invalid = ErrorCode::invalid_argument;
  World plain;
  EXPECT_TRUE(fails([&] { RenderSystem(plain, things()); }, ErrorCode::invalid_state, {"'things'", "context"}));
  EXPECT_TRUE(fails([&] { RenderSystem(world, render_query<Serial>("")); }, invalid, {"needs a name"}));
  EXPECT_TRUE(fails([&] { RenderSystem(world, render_query<Serial, Optional<Serial>>("twice")); }, invalid,
                    {"'twice'", "Serial"}));
  EXPECT_TRUE(
      fails([&] { RenderSystem(world, things(), world.filter<Without<Serial>>()); }, invalid, {"Serial", "excludes"}));
  EXPECT_TRUE(fails([&] { (void)render_glsl(things(), ""); }, invalid, {"address"}));
}

TEST_F(Rendering, AVertexShaderCanMixQueriesAndTables) {
  const std::string text = "#version 460\nlayout(push_constant) uniform Push { uvec2 a; uvec2 b; uvec2 c; };\n" +
                           render_glsl(things(), "a") + table_glsl("coins", schema_of<Coin>(), {.address = "b"}) +
                           render_glsl(render_query<Paint, Coin>("other things"), "c") + R"(
void main() {
  const Coin coin = other_things_get_Coin(gl_InstanceIndex);
  gl_Position = vec4(things_get_Paint(gl_InstanceIndex).colour) * coins_get_value(coin.value);
})";
  EXPECT_NO_THROW((void)shader_compiler(gpu).compile({.text = text, .stage = ShaderStage::vertex}));
}

}  // namespace throng::test
