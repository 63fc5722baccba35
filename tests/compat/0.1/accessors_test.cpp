#include <throng/ecs/world.hpp>

#include "accessor_types.hpp"
#include "compat.hpp"
#include "verdict.hpp"

namespace compat::accessors {
using namespace throng;

TEST(Accessors, AnOfflineShaderReachesATableAndAWorld) {
  Context gpu(options());
  Database db(gpu);
  Table<Coin>& coins = db.table<Coin>("coins", {.page_rows = 64});
  const RowRun run = coins.add_run(2);
  coins.insert_at(70, {5, {1, 2}, {Metal::gold}});
  const TableGlslOptions where{.address = "push.coins", .access = Access::write};
  EXPECT_EQ(coins.glsl(where), table_glsl("coins", schema_of<Coin>(), where, {.page_rows = 64}));

  World world(gpu);
  world.spawn(Mint{});
  const Entity rare = world.spawn(Mint{Metal::gold}, Shine{0.5f}, Rare{});
  const RenderQuery by_hand{.name = "loot",
                            .components = {schema_of<Entity>(), schema_of<Mint>()},
                            .optional = {schema_of<Shine>()},
                            .optional_tags = {"Rare"}};
  EXPECT_EQ(render_glsl(by_hand, "push.loot"), render_glsl(loot_query(), "push.loot"));
  RenderSystem loot(world, loot_query(), world.filter<Mint>());
  const RenderBatch batch = loot.prepare();
  EXPECT_EQ(batch.count, 2u);

  struct Push {
    DeviceAddress verdict, coins, loot;
    Entity rare;
  };
  std::vector uses(batch.uses.begin(), batch.uses.end());
  uses.push_back(coins.use(Access::write));
  expect_shader_passes(gpu, "accessors.comp", Push{0, coins.address(), batch.address, rare}, uses);
  coins.pull();
  const Coin& first = coins.get(run.first);
  const Coin& second = coins.get(coins.row_at(1));
  EXPECT_TRUE(first.worth == 21 && first.sides[1] == 2 && first.mint.metal == Metal::gold);
  EXPECT_TRUE(second.worth == 5 && second.sides[0] == 9 && second.mint.metal == Metal{});
}

}  // namespace compat::accessors
