// Exits while the device is busy, with its context kept in the way that THRONG_TEST_EXIT names.

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "throng/db/database.hpp"
#include "throng/ecs/world.hpp"

#include "render_kernels.kernels.hpp"

namespace throng::test {
namespace {

bool is_kept(std::string_view way) { return way == std::getenv("THRONG_TEST_EXIT"); }

ContextOptions exit_options() {
  const char* device = std::getenv("THRONG_TEST_DEVICE");
  return {.device = device != nullptr ? device : "",
          .cache = {.folder = ""},
          .validation = is_kept("validated"),
          .log = [](std::string_view message) { std::puts(std::string(message).c_str()); }};
}

/// Reads its entity back as it dies, unless that would go through a validation layer, which has died before it.
struct Game {
  explicit Game(Context& gpu) : db(gpu), world(gpu) {}
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() {
    if (!is_kept("validated")) std::printf("serial %d\n", world.get<Serial>(entity).value);
  }

  Database db;
  World world;
  Entity entity = world.spawn(Serial{1});
};

std::optional<Game> global_game;  // Dies after each of the contexts.
std::optional<Context> optional_gpu;
const std::unique_ptr<Context> global_gpu = is_kept("global") ? std::make_unique<Context>(exit_options()) : nullptr;

/// Submits new pipelines, which a software device compiles only as it runs them.
void start_work(Context& gpu, Game& game) {
  auto& serials = game.db.table<Serial>("serials");
  for (int value = 0; value < 5000; ++value) serials.add({value});
  gpu.begin_frame();
  game.world.run(kernels::raise_serial, on_gpu, 2);
  for (const std::string factor : {"31", "33"}) {
    game.db.compute(serials, "for (int i = 0; i < 2000; ++i) row.value = row.value * " + factor + " + i;").run();
  }
  gpu.end_frame();
}

void run_and_leave() {
  if (is_kept("static")) {
    static Context gpu(exit_options());
    static Game game(gpu);
    start_work(gpu, game);
  } else if (is_kept("global")) {
    start_work(*global_gpu, global_game.emplace(*global_gpu));
  } else if (is_kept("optional") || is_kept("validated")) {
    Context& gpu = optional_gpu.emplace(exit_options());
    start_work(gpu, global_game.emplace(gpu));
  } else if (is_kept("thread")) {
    std::thread([] {
      Context& gpu = optional_gpu.emplace(exit_options());
      start_work(gpu, global_game.emplace(gpu));
    }).join();
  } else {
    Context gpu(exit_options());
    start_work(gpu, global_game.emplace(gpu));
    std::exit(0);
  }
}

}  // namespace
}  // namespace throng::test

int main() {
  const auto ran = throng::detail::attempt([] { throng::test::run_and_leave(); });
  if (!ran) std::puts(ran.error().what());
}
