// Tells the worlds that use a binary's code when it unloads.

#include "throng/ecs/detail/library.hpp"

#include <mutex>
#include <vector>

namespace throng::detail::ecs {

struct Library::Users {
  std::mutex mutex;  // Worlds may be on different threads.
  std::vector<LibraryUser*> worlds;
};

Library::Library() : users_(new Users) {}

Library::~Library() {
  // Each takes itself off the list.
  while (!users_->worlds.empty()) users_->worlds.back()->forget(*this);
  delete users_;
}

void Library::add_user(LibraryUser& world) {
  const std::scoped_lock lock(users_->mutex);
  users_->worlds.push_back(&world);
}

void Library::remove_user(LibraryUser& world) noexcept {
  const std::scoped_lock lock(users_->mutex);
  std::erase(users_->worlds, &world);
}

}  // namespace throng::detail::ecs
