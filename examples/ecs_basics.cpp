// Components, a schedule of systems, a resource and commands: sparks fly, fall and burn out.
#include <cstdio>

#include <throng/ecs/world.hpp>

struct Position {
  glm::vec3 value;
};
THRONG_FIELDS(Position, value);

struct Velocity {
  glm::vec3 value;
};
THRONG_FIELDS(Velocity, value);

struct Step {
  float dt;
};
THRONG_FIELDS(Step, dt);

struct Floating {};
THRONG_COMPONENT(Floating);

int main() {
  using namespace throng;
  World world;
  world.set_resource(Step{1.0f / 60});
  world.spawn_many(10'000, Position{}, Velocity{{1, 5, 0}});
  const Entity ember = world.spawn(Position{}, Velocity{{0, 1, 0}}, Floating{});

  world.add_system("fall", [](Velocity& v, Resource<Step> step, Without<Floating>) { v.value.y -= 9.8f * step->dt; });
  world.add_system("fly", [](Position& p, const Velocity& v, Resource<Step> step) { p.value += v.value * step->dt; });
  world.add_system("burn out", [](Entity self, const Position& p, Commands commands) {
    if (p.value.y < 0) commands.destroy(self);
  });
  for (int frame = 0; frame < 120; ++frame) world.step();

  std::printf("%u left, at height %.2f\n", world.size(), world.get<Position>(ember).value.y);
  return world.size() == 1 && world.get<Position>(ember).value.y > 1.99f ? 0 : 1;
}
