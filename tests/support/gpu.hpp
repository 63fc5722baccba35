#pragma once

#include <gtest/gtest.h>

#include "throng/gpu/context.hpp"

namespace throng::test {

/// `options` with the device that THRONG_TEST_DEVICE names, and with validation, any message of which fails the test.
/// THRONG_TEST_VALIDATION=0 turns validation off, for machines that lack the layers. Tests share a cache inside the
/// build folder, and leave the user's alone.
ContextOptions for_tests(ContextOptions options = {});

/// One context made by `for_tests`, which lasts from its first use to the end of the last test.
Context& shared_context();

/// A fixture with a context made by `for_tests`.
class GpuTest : public ::testing::Test {
 protected:
  /// Ends the frame, lets the device finish it, and begins the next, which delivers the answers.
  void next_frame() {
    gpu.end_frame();
    gpu.wait();
    gpu.begin_frame();
  }

  Context gpu{for_tests()};
};

}  // namespace throng::test
