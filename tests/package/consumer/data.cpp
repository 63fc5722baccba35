#include <cstdio>

#include <throng/db/database.hpp>
#include <throng/ecs/world.hpp>

struct Coins {
  std::uint32_t count;
};
THRONG_FIELDS(Coins, count);

int main() {
  throng::Context gpu;
  throng::Database db{gpu};
  auto& purses = db.table<Coins>("purses");
  const throng::Row purse = purses.add({20});
  db.compute(purses, "row.count *= 2u;").run();

  throng::World world;
  const throng::Entity miser = world.spawn(purses.read_now(purse));
  world.run([](Coins& coins) { coins.count += 2; });
  throng::World restored;
  restored.load(world.save());
  std::printf("%u coins\n", restored.get<Coins>(miser).count);
}
