// A reference, a rule and a system that runs parents first: a rider carries a lance on a horse.
#include <cstdio>

#include <throng/ecs/world.hpp>

struct Parent {
  throng::Entity entity;
};
THRONG_FIELDS(Parent, entity);

struct Offset {
  glm::vec3 value;
};
THRONG_FIELDS(Offset, value);

struct Placed {
  glm::vec3 value;
};
THRONG_FIELDS(Placed, value);

int main() {
  using namespace throng;
  World world;
  world.add_reference<Parent>({.on_target_destroyed = OnTargetDestroyed::destroy_holder});
  world.add_rule<Placed>("placed", world.filter<Offset>());
  world.add_system("place", [](Placed& placed, const Offset& offset, Up<Parent, Placed> parent) {
    placed.value = offset.value + (parent.has() ? parent.get().value : glm::vec3(0));
  });

  const Entity horse = world.spawn(Offset{{10, 0, 0}});
  const Entity rider = world.spawn(Offset{{0, 2, 0}}, Parent{horse});
  const Entity lance = world.spawn(Offset{{1, 1, 0}}, Parent{rider});
  world.step();
  const glm::vec3 tip = world.get<Placed>(lance).value;

  world.destroy(horse);
  std::printf("the lance was at %g, %g; %u left\n", tip.x, tip.y, world.size());
  return tip == glm::vec3(11, 3, 0) && world.size() == 0 ? 0 : 1;
}
