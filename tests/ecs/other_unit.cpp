#include "throng/ecs/world.hpp"

namespace throng::test {
namespace {

struct Secret {
  int number = 0;
};
THRONG_FIELDS(Secret, number);

}  // namespace

void add_secret_of_other_unit(World& world, Entity entity) { world.add(entity, Secret{2}); }

}  // namespace throng::test
