#include "throng/db/database.hpp"
#include "throng/ecs/world.hpp"

namespace entity_pages {

using namespace throng;

#include "ecs_1.hpp"
#include "snapshots_2.hpp"

struct Cell {
  glm::ivec2 at;
};
THRONG_FIELDS(Cell, at);
struct Team {
  int number;
};
THRONG_FIELDS(Team, number);
struct Hidden {};
THRONG_COMPONENT(Hidden);
struct Placed {
  float value;
};
THRONG_FIELDS(Placed, value);
struct Offset {
  float value;
};
THRONG_FIELDS(Offset, value);
struct Volume {
  float value;
};
THRONG_FIELDS(Volume, value);
struct Density {
  float value;
};
THRONG_FIELDS(Density, value);
struct Mass {
  float value;
};
THRONG_FIELDS(Mass, value);
struct Sound {
  int voice;
};
THRONG_FIELDS(Sound, voice);

struct Mixer {
  void play(const Sound& sound);
  void stop(int voice);
};
void greet(Entity other);

void simulate(Mixer& mixer) {
#include "ecs_1.inc"
#include "ecs_2.inc"
#include "ecs_3.inc"
#include "ecs_4.inc"
#include "snapshots_1.inc"
#include "snapshots_3.inc"
}

}  // namespace entity_pages

namespace table_pages {

#include "tables_1.hpp"
#include "tables_3.hpp"

void store(throng::Row cell, throng::Row lamp, throng::Table<Mesh>& meshes, throng::Table<Light>& vertices,
           std::span<const Light> corners, throng::AnyTable& totals) {
#include "tables_1.inc"
#include "tables_2.inc"
#include "tables_3.inc"
#include "tables_4.inc"
#include "tables_5.inc"
}

}  // namespace table_pages
