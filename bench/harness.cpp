#include "harness.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "copy_shader.hpp"

namespace throng::bench {

void require(bool right, const std::string& what) {
  if (!right) throw std::runtime_error(what);
}

Seconds median(int count, FunctionRef<Seconds()> sample) {
  for (int i = 0; i < (count + 9) / 10; ++i) sample();
  std::vector<Seconds> samples(static_cast<std::size_t>(count));
  std::ranges::generate(samples, sample);
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

Seconds timed(FunctionRef<void()> call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::steady_clock::now() - start;
}

void warm_up(Context& gpu) {
  if (gpu.device().kind == DeviceKind::software) return;
  CopyShader load(gpu, 128 << 20);
  for (Seconds spent{0}; spent < Seconds(1.5);) {
    spent += timed([&] {
      for (int i = 0; i < 16; ++i) load.run();
      gpu.wait();
    });
  }
}

}  // namespace throng::bench
