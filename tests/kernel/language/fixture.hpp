#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "throng/kernel/kernel.hpp"

#include "parts.hpp"
#include "support/gpu.hpp"

namespace sample {

/// Runs a kernel on either side, and compares what it leaves in its slots with values that were worked out apart.
class Agreement : public testing::TestWithParam<throng::Side> {
 protected:
  /// Slots beyond the expected ones are not looked at.
  template <class Kernel>
  void expect(const Kernel& kernel, const Given& given, const std::vector<float>& floats, const std::vector<int>& ints,
              float tolerance = 0) {
    const throng::Entity entity = world.spawn(Slots{});
    world.run(kernel, GetParam(), given);
    const auto& slots = world.get<Slots>(entity);
    EXPECT_THAT(std::vector(slots.f.begin(), slots.f.begin() + std::ssize(floats)),
                testing::Pointwise(testing::FloatNear(tolerance), floats));
    EXPECT_EQ(std::vector(slots.i.begin(), slots.i.begin() + std::ssize(ints)), ints);
  }

  throng::World world{throng::test::shared_context()};
};

}  // namespace sample
