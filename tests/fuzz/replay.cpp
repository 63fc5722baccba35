#include <cstddef>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "fuzz/target.hpp"

// Stands in for libFuzzer: each seed must be accepted, and cut or changed copies of it must give no finding.
int main() {
  constexpr std::size_t places = 8;
  std::size_t number = 0;
  try {
    const std::vector<std::string> seeds = throng::fuzz::seeds();
    throng::fuzz::require(!seeds.empty(), "there are no seeds");
    for (; number < seeds.size(); ++number) {
      const std::string& seed = seeds[number];
      throng::fuzz::require(throng::fuzz::accepts(seed), "it was refused");
      for (std::size_t place = 0; place < places; ++place) {
        const std::size_t at = seed.size() * place / places;
        throng::fuzz::accepts(seed.substr(0, at));
        std::string changed = seed;
        changed.at(at) ^= 1;
        throng::fuzz::accepts(changed);
      }
    }
  } catch (const std::exception& error) {
    std::fputs(fmt::format("seed {}: {}\n", number, error.what()).c_str(), stderr);
    return 1;
  }
  return 0;
}
