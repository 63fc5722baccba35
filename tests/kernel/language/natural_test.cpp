#include <numbers>

#include "kernel/language/fixture.hpp"
#include "natural.kernels.hpp"

namespace sample::natural {

const float set_in_a_source_file = 1.25f;

namespace {

TEST_P(Agreement, ClassesRunTheirConstructorsAndOperators) {
  expect(kernels::classes, {{}, {7}}, {}, {17, 4, 83, 0, 100, 49, 1, 1, 0, 17});
}

TEST_P(Agreement, TemplatesLambdasAndBindingsMeanWhatTheyDoInCpp) {
  expect(kernels::generics, {{2.25f}, {3, 10}}, {0.25f, 0.5f}, {2, 62, 4, 13, 6, 18, 6, 1, 81});
}

TEST_P(Agreement, ReferencesShareTheirVariable) {
  // The squares modulo 17 start 0, 1, 4, 9, 16, and the swap moves the first 16 to index 3.
  expect(kernels::references, {{}, {3, 1}}, {1, 9, 3}, {12, 52, 52, 16, 9, 3});
}

TEST_P(Agreement, TheStandardLibraryAndGlmRunAsWritten) {
  expect(kernels::library, {{0.25f, 5, 1}, {3, 9, 7, 1}},
         {2.5f, 5, 0.8427008f, 3.1780539f, std::numbers::ln2_v<float>, 1, 1}, {9, -1, 20, 9, 3, 0, 4, 3, 4, 31, 1, 1},
         1e-6f);
}

TEST_P(Agreement, DoublesKeepTheirDigits) { expect(kernels::doubles, {{1, -2}}, {1, 0.1f, 6.2373095f, -8}, {}, 1e-6f); }

TEST_P(Agreement, JumpsLeaveAnyNumberOfLoopsAndSwitches) {
  expect(kernels::jumps, {{}, {100, 93, 80, 85, 42, 7}}, {}, {1, 1, 1080, 703, 1042, 7, 0, 0});
}

TEST_P(Agreement, NamesAndConstantsAreTheCompilers) {
  expect(inner::kernels::lookup, {{2.7f}, {7}}, {3, 2, 1.25f, 3}, {140, 49, 29, 16777216});
}

TEST_P(Agreement, FloatsAreNeitherReorderedNorAssumedFinite) {
  using Limits = std::numeric_limits<float>;
  expect(kernels::floats, {{1, Limits::quiet_NaN(), Limits::infinity()}}, {0, 0, 6, 5, 1, 1}, {0, 1, 1, 1});
}

}  // namespace
}  // namespace sample::natural
