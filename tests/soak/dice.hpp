#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace soak {

class Dice {
 public:
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  /// Takes any one out.
  template <class T>
  T draw(std::vector<T>& items) {
    std::swap(items[below(items.size())], items.back());
    const T drawn = items.back();
    items.pop_back();
    return drawn;
  }

 private:
  std::mt19937 random_{11};
};

}  // namespace soak
