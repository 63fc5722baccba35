#include <cstdint>
#include <cstdio>

#include <throng/compute/algorithms.hpp>
#include <throng/db/database.hpp>
#include <throng/ecs/world.hpp>
#include <throng/mirror/transfer.hpp>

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

  throng::Buffer gifts(gpu, {.size = 8});
  gifts.fill(1);
  throng::DeviceAlgorithms(gpu).inclusive_scan({.input = gifts, .output = gifts});
  std::uint32_t gift = 0;
  throng::read_now(gifts, throng::writable_bytes_of(gift), 4);

  throng::World world;
  const throng::Entity miser = world.spawn(purses.read_now(purse));
  world.run([gift](Coins& coins) { coins.count += gift; });
  throng::World restored;
  restored.load(world.save());
  std::printf("%u coins\n", restored.get<Coins>(miser).count);
}
