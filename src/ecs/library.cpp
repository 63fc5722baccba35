// Tells the worlds that use a binary's code when it unloads.

#include <mutex>
#include <vector>

#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

struct Library::Users {
  std::mutex mutex;  // Worlds may be on different threads.
  std::vector<WorldState*> worlds;
};

Library::Library() : users_(new Users) {}

Library::~Library() {
  // Each takes itself off the list.
  while (!users_->worlds.empty()) users_->worlds.back()->forget(*this);
  delete users_;
}

void Library::add_user(WorldState& world) {
  const std::scoped_lock lock(users_->mutex);
  users_->worlds.push_back(&world);
}

void Library::remove_user(WorldState& world) noexcept {
  const std::scoped_lock lock(users_->mutex);
  std::erase(users_->worlds, &world);
}

}  // namespace throng::detail::ecs
