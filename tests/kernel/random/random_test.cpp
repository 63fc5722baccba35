#include <algorithm>
#include <cfenv>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "kernel/random/rows.hpp"
#include "kernel/random/shader.hpp"
#include "support/gpu.hpp"

namespace random_kernels {
namespace {

using throng::on_cpu;
using throng::on_gpu;
using throng::World;

constexpr std::size_t rows_a_kernel = 48;
constexpr std::size_t shaders_a_test = 4;
constexpr std::size_t everyday_tests = 3;

std::vector<Shader>& all_shaders() {
  static std::vector<Shader> shaders;
  return shaders;
}

/// One row before a kernel runs.
struct Start {
  Data out;
  Given in;
};

/// Whether the kernel makes a subnormal number on this row, which a GPU may take for zero.
bool underflows(const Case& kernel, Start row) {
  std::fenv_t before;
  std::feholdexcept(&before);
#ifdef __SSE2__
  // Otherwise a subnormal result that is exact raises no flag.
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
  kernel.function(row.out, row.in.data);
  const bool raised = std::fetestexcept(FE_UNDERFLOW) != 0;
  std::fesetenv(&before);
  return raised;
}

std::vector<Start> starts_for(const Case& kernel, bool exact_floats) {
  const std::vector<Data> drawn = random_rows(kernel.seed, 2 * rows_a_kernel, exact_floats);
  std::vector<Start> rows;
  for (std::size_t i = 0; i < rows_a_kernel; ++i) {
    const Start row{drawn[i], {drawn[rows_a_kernel + i]}};
    if (exact_floats || !underflows(kernel, row)) rows.push_back(row);
  }
  return rows;
}

std::vector<Data> run_as_function(const Case& kernel, std::span<const Start> rows) {
  std::vector<Data> results;
  for (const Start& row : rows) kernel.function(results.emplace_back(row.out), row.in.data);
  return results;
}

std::vector<Data> run_in(World& world, throng::Side side, const Shader& shader, const Case& kernel,
                         std::span<const Start> rows) {
  std::vector<throng::Entity> entities;
  for (const Start& row : rows) entities.push_back(world.spawn(row.out, row.in));
  shader.run(world, side, kernel.seed);
  std::vector<Data> results;
  results.reserve(entities.size());
  for (const throng::Entity entity : entities) results.push_back(world.get<Data>(entity));
  for (const throng::Entity entity : entities) world.destroy(entity);
  return results;
}

/// Describes the first row that differs; empty if none does.
std::string compare(std::string_view where, std::span<const Data> expected, std::span<const Data> actual,
                    bool nans_are_alike) {
  for (std::size_t row = 0; row < expected.size(); ++row) {
    const std::string lines = differences(expected[row], actual[row], nans_are_alike);
    if (!lines.empty()) return fmt::format("{}, in row {}:\n{}", where, row, lines);
  }
  return {};
}

/// Runs a few shaders' kernels on both sides.
class RandomKernels : public testing::TestWithParam<std::span<const Shader>> {
 protected:
  /// What is wrong with the kernel's results; empty if nothing is.
  std::string faults_of(const Shader& shader, const Case& kernel) {
    const std::vector<Start> rows = starts_for(kernel, shader.exact_floats);
    const auto in = [&](World& world, throng::Side side) { return run_in(world, side, shader, kernel, rows); };
    const std::vector<Data> expected = shader.exact_floats ? in(exact_, on_cpu) : run_as_function(kernel, rows);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (!differences(rows[row].out, expected[row], true).empty()) ++rows_changed;
    }
    rows_drawn += rows_a_kernel;
    if (shader.exact_floats) return compare("On the GPU, with exact floats", expected, in(exact_, on_gpu), false);

    // The interpreter runs the same flat form as the GPU, so it shows on which side of that a fault is.
    std::string faults = compare("On the CPU", expected, in(plain_, on_cpu), true);
    // It has exact floats, which take a product that comes to the least normal number for zero. So it may differ from
    // C++, but only as the GPU does with them.
    const std::vector<Data> interpreted = in(interpreted_, on_cpu);
    if (!compare("", expected, interpreted, true).empty())
      faults += compare("In the interpreter", in(exact_, on_gpu), interpreted, false);
    return faults + compare("On the GPU", expected, in(plain_, on_gpu), true);
  }

  std::size_t rows_drawn = 0;
  std::size_t rows_changed = 0;

 private:
  World plain_{throng::test::shared_context()};
  World exact_{throng::test::shared_context(), {.exact_floats = true}};
  World interpreted_{throng::WorldOptions{.exact_floats = true}};
};

TEST_P(RandomKernels, GiveEqualResultsOnBothSides) {
  for (const Shader& shader : GetParam()) {
    for (const Case& kernel : shader.cases) {
      std::string faults;
      try {
        faults = faults_of(shader, kernel);
      } catch (const throng::Error& error) {
        faults = error.what();
      }
      if (!faults.empty()) ADD_FAILURE() << "Seed " << kernel.seed << ". " << faults << '\n' << kernel.text;
    }
  }
  EXPECT_GT(rows_changed, rows_drawn / 4) << "these kernels do too little to show anything";
}

std::vector<std::span<const Shader>> batches(bool everyday) {
  std::vector<Shader>& shaders = all_shaders();
  std::ranges::sort(shaders, {}, [](const Shader& shader) { return shader.cases.front().seed; });
  std::vector<std::span<const Shader>> found;
  for (std::size_t first = 0; first < shaders.size(); first += shaders_a_test) {
    if ((first < everyday_tests * shaders_a_test) != everyday) continue;
    found.emplace_back(&shaders[first], std::min(shaders_a_test, shaders.size() - first));
  }
  return found;
}

std::string batch_name(const testing::TestParamInfo<std::span<const Shader>>& batch) {
  return fmt::format("From{}", batch.param.front().cases.front().seed);
}

INSTANTIATE_TEST_SUITE_P(Few, RandomKernels, testing::ValuesIn(batches(true)), batch_name);
INSTANTIATE_TEST_SUITE_P(Many, RandomKernels, testing::ValuesIn(batches(false)), batch_name);

}  // namespace

bool add_shader(const Shader& shader) {
  all_shaders().push_back(shader);
  return true;
}

}  // namespace random_kernels
