#include "throng/core/result.hpp"

#include <memory>

#include "support/errors.hpp"

namespace throng::test {

TEST(Result, CarriesAMoveOnlyValue) {
  auto result = detail::attempt([] { return std::make_unique<int>(7); });
  ASSERT_TRUE(result);
  EXPECT_EQ(*std::move(result).value(), 7);
}

TEST(Result, CarriesTheThrownErrorAndThrowsItFromValue) {
  const auto result = detail::attempt([]() -> int { throw Error(ErrorCode::io, "disk on fire"); });
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().code(), ErrorCode::io);
  EXPECT_TRUE(fails([&] { result.value(); }, ErrorCode::io, {"disk on fire"}));
}

TEST(Result, ReportsAFailedAllocationAsOutOfMemory) {
  const auto result = detail::attempt([] { throw std::bad_alloc(); });
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().code(), ErrorCode::out_of_memory);
}

}  // namespace throng::test
