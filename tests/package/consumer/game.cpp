#include <cstdio>

#include "every_header.hpp"
#include "motion.kernels.hpp"

int main() {
  throng::Context gpu;
  throng::World world{gpu};
  const throng::Entity climber = world.spawn(Height{1});
  world.run(kernels::climb, throng::on_gpu, 2.0f);
  world.run(kernels::climb, throng::on_cpu, 4.0f);
  const bool refused = !throng::try_load_gltf("missing.glb");
  std::printf("%g metres, %s\n", static_cast<double>(world.get<Height>(climber).metres),
              refused ? "refused" : "loaded");
}
