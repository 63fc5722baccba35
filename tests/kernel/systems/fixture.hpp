#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "rules.kernels.hpp"
#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace game {

using namespace throng;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using throng::test::fails;
using throng::test::shared_context;

class OnTheGpu : public ::testing::Test {
 protected:
  /// One entity for each `i` below `count`, with the components that `parts(i)` lists.
  template <class Parts>
  std::vector<Entity> populate(int count, Parts parts) {
    std::vector<Entity> entities(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) entities[i] = world.spawn(parts(i));
    return entities;
  }

  template <class T>
  [[nodiscard]] std::vector<std::pair<Entity, int>> hits() const {
    std::vector<std::pair<Entity, int>> all;
    for (const auto& event : world.events<T>()) all.emplace_back(event.value.entity, event.value.points);
    return all;
  }

  Context& gpu = shared_context();
  World world{gpu};
};

class OnEitherSide : public OnTheGpu, public ::testing::WithParamInterface<Side> {
 protected:
  const Side side = GetParam();
};

}  // namespace game
