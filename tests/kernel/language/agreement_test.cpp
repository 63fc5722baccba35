#include <fmt/format.h>
#include <gmock/gmock.h>

#include "throng/db/database.hpp"

#include "agreement.kernels.hpp"
#include "kernel/language/translate.hpp"
#include "support/gpu.hpp"

namespace sample {
namespace {

class Agreement : public throng::test::GpuTest {
 protected:
  /// Runs the kernel on each side. Slots beyond the expected ones are not looked at.
  template <auto Function>
  void expect(throng::Kernel<Function, 0> kernel, const Given& given, const std::vector<float>& floats,
              const std::vector<int>& ints, float tolerance = 0) {
    Slots cpu;
    Function(given, cpu);
    throng::detail::GlslTypes types;
    auto t = throng::detail::kernel::translate(kernel.definition.module->files, *kernel.definition.module,
                                               kernel.definition.name, types);
    throng::Database db{gpu};
    auto& table = db.table<Slots>("slots");
    gpu.begin_frame();
    auto row = table.add({});
    db.compute(table, "Slots s = slots_get(self); " + t.entry + "(given, s); row.f = s.f; row.i = s.i;",
               throng::param<Given>("given"), throng::Helpers{types.text() + t.preamble + t.body})
        .run(given);
    Slots out;
    throng::Reader reader{gpu};
    reader.request(table, row, &out);
    next_frame();
    for (const Slots& slots : {cpu, out}) {
      EXPECT_THAT(std::vector(slots.f.begin(), slots.f.begin() + std::ssize(floats)),
                  testing::Pointwise(testing::FloatNear(tolerance), floats));
      EXPECT_EQ(std::vector(slots.i.begin(), slots.i.begin() + std::ssize(ints)), ints);
    }
  }
};

TEST_F(Agreement, AbsKeepsAFloatsFraction) { expect(kernels::absolute, {{-0.75f}, {-3}}, {0.75f, 0.75f, 0.75f}, {3}); }

TEST_F(Agreement, SignedDivisionRoundsTowardsZero) {
  expect(kernels::divide, {{-3.5f}, {7, 3}}, {-1.5f, 0.5f}, {-1, 1, -1, -2, -2, -1, -1, 1, 9, -7, -1, -3});
}

TEST_F(Agreement, QuaternionsTakeWFirstAndMultiplyAsHamiltons) {
  expect(kernels::turn, {{1, 2, 3, 4, 1.5707964f}}, {-60, 12, 30, 24, 0, 1, 0.7071068f, 0.7071068f, -1, 1, 1}, {},
         1e-5f);
}

TEST_F(Agreement, RoundTakesHalvesAwayFromZero) {
  expect(kernels::rounding, {{0.5f, 2.5f, -0.5f, -2.5f, 0.49999997f, 8388609.0f, -1.4f}},
         {1, 3, -1, -3, 0, 8388609.0f, -1, 3, 2}, {});
}

TEST_F(Agreement, PowTakesNegativeAndZeroBases) {
  expect(kernels::powers, {{-2, 0, 3}}, {-8, 4, 16, -0.5f, 1, 0, -8}, {}, 1e-5f);
}

TEST_F(Agreement, InverseAnglesAreAsCloseAsFloatsAllow) {
  expect(kernels::angles, {{0.5f, 1, 0}}, {1.0471976f, 2.0943951f, 0.5235988f, 0, -1.5707964f, 0, 1.5707964f}, {},
         5e-7f);
}

TEST_F(Agreement, NumbersConvertAsInCpp) {
  expect(kernels::conversions, {{-4.75f}, {5}, true, {0, 1}}, {2}, {-4, 9, -2, 2, -3, 32, -4, 4, 49, 0, 1, 1, 1, 15});
}

TEST_F(Agreement, BracesFillInDefaults) {
  expect(kernels::braces, {{6}, {30}, true}, {9, 1, 6, 0.5f, 4, 6, 4, 3, 0, 6, 0}, {12, -5, 30, 7, 3, 12});
}

TEST_F(Agreement, NamesThatGlslHasTakenStillWork) {
  expect(kernels::names, {{7}}, {1, 7, 3, 5, 2, 3, 4, 5, 6, 8, 1}, {});
}

TEST_F(Agreement, ConstantsComeFromAnyHeader) {
  expect(kernels::constants, {{3e38f}, {2}}, {-9.5f, 3, 1, 3.14159274f, 2}, {5, 200, 3, INT32_MIN, 1});
}

TEST_F(Agreement, AnIncludedKernelHeaderComesAlong) { expect(kernels::included, {{3}}, {9, 9, 81}, {1}); }

TEST_F(Agreement, StatementsAndReferencesMeanTheSame) {
  expect(kernels::flow, {{2}, {2}}, {3, 3, 2, 2}, {17, 1, 3, 10, 5});
}

}  // namespace
}  // namespace sample
