#include "kernel/glsl/device_needs.hpp"

#include <gmock/gmock.h>

#include "kernel/ir/encoding.hpp"
#include "modest.kernels.hpp"
#include "support/errors.hpp"

namespace throng::detail::kernel {
namespace {

/// For a device with no optional feature.
template <class Kernel>
std::string needs_of(const Kernel& kernel, bool is_exact = false) {
  return declare_device_needs({ir::decode(kernel.definition.code).kernels[0].module, {}, is_exact},
                              {.info = {.name = "Tiny GPU"}});
}

TEST(ADeviceWithout64Bits, RefusesWhatNeedsThemAtItsLine) {
  EXPECT_TRUE(test::fails([] { needs_of(sample::modest::kernels::tenth); }, ErrorCode::unsupported,
                          {"modest.hpp:15 computes in double", "Tiny GPU lacks shaderFloat64", "0.1f"}));
  EXPECT_TRUE(test::fails([] { needs_of(sample::modest::kernels::wide); }, ErrorCode::unsupported,
                          {"modest.hpp:16 computes in 64-bit integers", "shaderInt64"}));
}

TEST(ADeviceWithout64Bits, RunsWhatOnlyMentionsThem) {
  EXPECT_THAT(needs_of(sample::modest::kernels::mentions), testing::Not(testing::HasSubstr("int64")));
}

TEST(ADeviceWithoutFloatControls, RefusesExactFloats) {
  EXPECT_TRUE(test::fails([] { needs_of(sample::modest::kernels::mentions, true); }, ErrorCode::unsupported,
                          {"exact_floats", "Tiny GPU"}));
}

}  // namespace
}  // namespace throng::detail::kernel
