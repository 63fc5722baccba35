// What the device can do with no bookkeeping, to set the other cases against.

#include <algorithm>
#include <random>
#include <vector>

#include "throng/gpu/timer.hpp"
#include "throng/gpu/vulkan.hpp"
#include "throng/mirror/transfer.hpp"

#include "copy_shader.hpp"
#include "harness.hpp"

namespace throng::bench {
namespace {

Seconds empty_submission(const Setup& setup) {
  Context gpu(setup.context);
  warm_up(gpu);
  const Statistics before = gpu.statistics();
  std::uint64_t count = 0;
  const Seconds time = median(2000, [&] {
    ++count;
    return timed([&] {
      (void)vulkan_commands(gpu, {});
      gpu.wait();
    });
  });
  require((gpu.statistics() - before).submissions == count, "a sample did not submit");
  return time;
}

Seconds device_copy(const Setup& setup, std::uint64_t bytes) {
  Context gpu(setup.context);
  CopyShader copy(gpu, bytes);
  std::vector<std::uint32_t> noise(1 << 20);
  std::ranges::generate(noise, std::minstd_rand(1));
  for (std::uint64_t at = 0; at < bytes; at += noise.size() * 4) upload(copy.from, std::as_bytes(std::span(noise)), at);
  Timer timer(gpu);
  warm_up(gpu);
  const Seconds time = median(setup.software ? 5 : 100, [&] {
    timer.start();
    copy.run();
    timer.stop();
    gpu.wait();
    return timer.elapsed().value();
  });
  std::vector<std::uint32_t> tail(noise.size());
  read_now(copy.to, std::as_writable_bytes(std::span(tail)), bytes - tail.size() * 4);
  require(tail == noise, "the copy is wrong");
  return time;
}

}  // namespace

void add_limit_cases(const Setup& setup) {
  if (!setup.has_device) return;
  if (setup.software) {
    add_case("limit/submit_software", [=] { return empty_submission(setup); });
    add_case("limit/copy_16MiB", [=] { return device_copy(setup, 16 << 20); });
  } else {
    add_case("limit/submit", [=] { return empty_submission(setup); });
    add_case("limit/copy_1GiB", [=] { return device_copy(setup, 1 << 30); });
  }
}

}  // namespace throng::bench
