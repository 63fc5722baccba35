// The scan and the sort, over far more data than a GPU's cache holds.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "throng/compute/algorithms.hpp"
#include "throng/gpu/timer.hpp"
#include "throng/mirror/transfer.hpp"

#include "harness.hpp"

namespace throng::bench {
namespace {

using Words = std::vector<std::uint32_t>;

Words random_words(std::uint32_t count) {
  Words words(count);
  std::ranges::generate(words, [random = std::mt19937(1)]() mutable { return static_cast<std::uint32_t>(random()); });
  return words;
}

/// The device's time for `job`, which follows `prepare` in each frame.
Seconds median_job_time(const Setup& setup, Context& gpu, FunctionRef<void()> prepare, FunctionRef<void()> job) {
  Timer timer(gpu);
  warm_up(gpu);
  return median(setup.software ? 3 : 50, [&] {
    gpu.begin_frame();
    prepare();
    timer.start();
    job();
    timer.stop();
    gpu.end_frame();
    gpu.wait();
    return timer.elapsed().value();
  });
}

Seconds scan_words(const Setup& setup, std::uint32_t count) {
  Context gpu(setup.context);
  Buffer input(gpu, {.name = "input", .size = 4 * std::uint64_t{count}});
  Buffer output(gpu, {.name = "output", .size = input.size()});
  const Words noise = random_words(1 << 20);
  for (std::uint64_t at = 0; at < input.size(); at += 4 * noise.size())
    upload(input, std::as_bytes(std::span(noise)), at);
  DeviceAlgorithms algorithms(gpu);
  const Seconds time = median_job_time(setup, gpu, [] {}, [&] { algorithms.exclusive_scan({input, output}); });

  Words expected(noise.size());
  Words found(noise.size());
  std::uint32_t carry = 0;
  for (std::uint64_t at = 0; at < output.size(); at += 4 * noise.size()) {
    std::exclusive_scan(noise.begin(), noise.end(), expected.begin(), carry);
    carry = expected.back() + noise.back();
    read_now(output, std::as_writable_bytes(std::span(found)), at);
    require(found == expected, "a sum is wrong");
  }
  return time;
}

Seconds sort_pairs(const Setup& setup, std::uint32_t count) {
  Context gpu(setup.context);
  const Words unsorted = random_words(count);
  Words order(count);
  std::iota(order.begin(), order.end(), 0U);
  const BufferOptions options{.size = 4 * std::uint64_t{count}};
  Buffer first_keys(gpu, options);
  Buffer first_values(gpu, options);
  Buffer keys(gpu, options);
  Buffer values(gpu, options);
  upload(first_keys, std::as_bytes(std::span(unsorted)));
  upload(first_values, std::as_bytes(std::span(order)));
  DeviceAlgorithms algorithms(gpu);
  const auto restore = [&] {
    keys.copy_from(first_keys);
    values.copy_from(first_values);
  };
  const Seconds time = median_job_time(setup, gpu, restore, [&] { algorithms.sort<std::uint32_t>({keys, &values}); });

  const auto key_of = [&](std::uint32_t index) { return unsorted[index]; };
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return std::uint64_t{key_of(index)} << 32 | index; });
  Words found(count);
  read_now(values, std::as_writable_bytes(std::span(found)));
  require(found == order, "the values are out of order");
  read_now(keys, std::as_writable_bytes(std::span(found)));
  require(std::ranges::equal(found, order, {}, {}, key_of), "the keys are out of order");
  return time;
}

}  // namespace

void add_compute_cases(const Setup& setup) {
  if (!setup.has_device) return;
  if (setup.software) {
    add_case("compute/scan_4M", [=] { return scan_words(setup, 1 << 22); });
    add_case("compute/sort_256k", [=] { return sort_pairs(setup, 1 << 18); });
  } else {
    add_case("compute/scan_256M", [=] { return scan_words(setup, 1 << 28); });
    add_case("compute/sort_16M", [=] { return sort_pairs(setup, 1 << 24); });
  }
}

}  // namespace throng::bench
