#pragma once

#include <initializer_list>
#include <string_view>

#include <gtest/gtest.h>

#include "throng/core/result.hpp"

namespace throng::test {

/// `EXPECT_TRUE(fails([&] { ... }, code, {"words", "in the message"}))`
inline ::testing::AssertionResult fails(FunctionRef<void()> call, ErrorCode code,
                                        std::initializer_list<std::string_view> words = {}) {
  try {
    call();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (error.code() != code) {
      return ::testing::AssertionFailure() << "code " << static_cast<int>(error.code()) << ": " << message;
    }
    for (const std::string_view word : words) {
      if (message.find(word) == std::string_view::npos) {
        return ::testing::AssertionFailure() << "no \"" << word << "\" in: " << message;
      }
    }
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace throng::test
