#include <entt/entity/registry.hpp>

#include "ecs_workload.hpp"
#include "harness.hpp"

namespace throng::bench {
namespace {

/// A registry that has held a million entities. As in the ecs/ cases, each sample starts with ids in rising order.
struct Peer {
  Peer() { fill(); }

  void clear() {
    registry.clear();
    registry.storage<entt::entity>().clear();
  }

  void spawn_one_by_one() {
    for (std::uint32_t i = 0; i < million; ++i) {
      const entt::entity entity = entities[i] = registry.create();
      registry.emplace<Position>(entity, position_of(i));
      registry.emplace<Velocity>(entity, common_velocity);
    }
  }

  void fill() {
    clear();
    spawn_one_by_one();
  }

  void expect(std::size_t count) {
    require(registry.storage<Position>().size() == count && registry.storage<Velocity>().size() == count,
            "the count is wrong");
  }

  entt::registry registry;
  std::vector<entt::entity> entities{million};
};

Seconds peer_spawn(bool bulk) {
  Peer peer;
  return median(ecs_samples, [&] {
    peer.clear();
    const Seconds time = timed([&] {
      if (!bulk) return peer.spawn_one_by_one();
      peer.registry.create(peer.entities.begin(), peer.entities.end());
      peer.registry.insert(peer.entities.begin(), peer.entities.end(), position_of(1));
      peer.registry.insert(peer.entities.begin(), peer.entities.end(), common_velocity);
    });
    peer.expect(million);
    return time;
  });
}

Seconds peer_get_random() {
  Peer peer;
  const std::vector<entt::entity> order = random_choice(peer.entities, million, true);
  return median(ecs_samples, [&] {
    std::uint64_t total = 0;
    const Seconds time = timed([&] {
      std::uint64_t sum = 0;
      for (const entt::entity entity : order) {
        sum += static_cast<std::uint32_t>(peer.registry.get<Position>(entity).value.x);
      }
      total = sum;
    });
    require(total == sum_of_positions(), "the sum is wrong");
    return time;
  });
}

Seconds peer_add_remove() {
  Peer peer;
  return median(ecs_samples, [&] {
    peer.fill();
    const std::vector<entt::entity> half = random_choice(peer.entities, million / 2, false);
    const Seconds adding = timed([&] {
      for (const entt::entity entity : half) peer.registry.emplace<Health>(entity, Health{100});
    });
    require(peer.registry.storage<Health>().size() == half.size(), "some were not added");
    return adding + timed([&] {
             for (const entt::entity entity : half) peer.registry.remove<Health>(entity);
           });
  });
}

Seconds peer_destroy() {
  Peer peer;
  return median(ecs_samples, [&] {
    peer.fill();
    const std::vector<entt::entity> half = random_choice(peer.entities, million / 2, true);
    const Seconds time = timed([&] {
      for (const entt::entity entity : half) peer.registry.destroy(entity);
    });
    peer.expect(million / 2);
    return time;
  });
}

}  // namespace

void add_entt_cases() {
  add_case("entt/spawn_1M", [] { return peer_spawn(false); });
  add_case("entt/spawn_bulk_1M", [] { return peer_spawn(true); });
  add_case("entt/get_random_1M", peer_get_random);
  add_case("entt/add_remove_1M", peer_add_remove);
  add_case("entt/destroy_1M", peer_destroy);
}

}  // namespace throng::bench
