// Built three times: as VERSION 1, as VERSION 2 with other behaviour, and as VERSION 3 with another layout.
#include <memory>
#include <string>

#include "throng/ecs/world.hpp"

namespace plugin {

struct Score {
  int points = 0;
#if VERSION == 3
  int bonus = 0;
#endif
};
#if VERSION == 3
THRONG_FIELDS(Score, points, bonus);
#else
THRONG_FIELDS(Score, points);
#endif

struct Rank {
  int value = 0;
};
THRONG_FIELDS(Rank, value);

struct Keepsake {
  std::shared_ptr<int> life;
};
THRONG_COMPONENT(Keepsake);

}  // namespace plugin

/// Every closure and value that it gives the world holds `calls`, and the finalizer adds its version to that.
extern "C" [[gnu::visibility("default")]] void install(throng::World& world, const std::shared_ptr<int>& calls) {
  using namespace plugin;
  world.component<Keepsake>();
  world.add_system("score", [calls](Score& score) { score.points += VERSION; });
  world.add_rule("rank", [calls](const Score& score) { return Rank{score.points * 100 + VERSION}; });
  world.add_finalizer<Score>("count", [calls](const throng::Changes&) { *calls += VERSION; });
  if (world.size() == 0) world.spawn(Score{10}, Keepsake{calls});
  world.commands().add(world.select<Score>().front(), Score{world.get<Score>(world.select<Score>().front())});
}
