#include "kernel/random/rows.hpp"

#include <cstring>
#include <iterator>
#include <random>
#include <string_view>

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

namespace random_kernels {
namespace {

/// Calls `visit(name, first number, count)` for each field.
template <class Visit>
void for_each_field(Data& data, const Visit& visit) {
  const auto array = [&](std::string_view name, auto& field) { visit(name, std::data(field), std::size(field)); };
  array("longs", data.longs);
  array("doubles", data.doubles);
  array("ints", data.ints);
  array("cells", data.cells);
  array("floats", data.floats);
  array("shorts", data.shorts);
  array("bytes", data.bytes);
  array("flags", data.flags);
  visit("wide", &data.wide, 1);
  visit("word", &data.word, 1);
  visit("real", &data.real, 1);
  visit("point", glm::value_ptr(data.point), 3);
  visit("tile", glm::value_ptr(data.tile), 2);
  visit("turn", glm::value_ptr(data.turn), 4);
  visit("half", &data.half, 1);
  visit("tiny", &data.tiny, 1);
  visit("trace", &data.trace, 1);
}

/// Draws the numbers of rows. The standard defines its engine's output, and not that of its distributions.
class Numbers {
 public:
  enum class Kind { small, any, edge };

  Numbers(u64 seed, bool with_subnormals) : engine_(seed), with_subnormals_(with_subnormals) {}

  template <class T>
  T next(Kind kind) {
    if (kind == Kind::edge && engine_() % 2 == 0) return edge<T>();
    if constexpr (std::is_same_v<T, bool>) {
      return engine_() % 2 == 0;
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(kind == Kind::any ? engine_() : engine_() % 24 - (std::is_signed_v<T> ? 8 : 0));
    } else if (kind == Kind::small) {
      return static_cast<T>(static_cast<int>(engine_() % 81) - 40) / 4;
    } else {
      const auto digits = static_cast<T>(static_cast<i64>(engine_()));
      return std::ldexp(digits, static_cast<int>(engine_() % 20) - 70);
    }
  }

 private:
  template <class T>
  T edge() {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
      return pick<T>({T(0), T(1), T(-1), Limits::min(), Limits::max(), T(Limits::max() / 2 + 1), T(Limits::min() + 1)});
    } else {
      const T sign = engine_() % 2 == 0 ? 1 : -1;
      if (with_subnormals_ && engine_() % 4 == 0) {
        return sign *
               pick<T>({Limits::denorm_min(), Limits::min() / 3, Limits::min(), Limits::min() * 3, Limits::max()});
      }
      if (engine_() % 12 == 0) return Limits::quiet_NaN();
      return sign * pick<T>({0, 0, 1, 0.5, 2.5, 41, 82, 0x1p24, 0x1p31, 0x1p32, 0x1p63, T(1e30), Limits::infinity()});
    }
  }

  template <class T>
  T pick(std::initializer_list<T> values) {
    return values.begin()[engine_() % values.size()];
  }

  std::mt19937_64 engine_;
  bool with_subnormals_;
};

}  // namespace

std::vector<Data> random_rows(u64 seed, std::size_t count, bool with_subnormals) {
  Numbers numbers(seed, with_subnormals);
  std::vector<Data> rows(count);
  for (std::size_t row = 0; row < count; ++row) {
    for_each_field(rows[row], [&]<class T>(std::string_view, T* first, std::size_t size) {
      std::generate_n(first, size, [&] { return numbers.next<T>(static_cast<Numbers::Kind>(row % 3)); });
    });
  }
  return rows;
}

std::string differences(const Data& expected, const Data& actual, bool nans_are_alike) {
  std::string lines;
  Data copy = expected;
  for_each_field(copy, [&]<class T>(std::string_view name, const T* first, std::size_t size) {
    // A bool is read as a byte, since the one that came back may hold anything.
    using Number = std::conditional_t<std::is_same_v<T, bool>, u8, T>;
    using Bytes = std::array<u8, sizeof(T)>;
    for (std::size_t i = 0; i < size; ++i) {
      const std::ptrdiff_t offset = reinterpret_cast<const u8*>(first + i) - reinterpret_cast<const u8*>(&copy);
      Bytes found;
      std::memcpy(found.data(), reinterpret_cast<const u8*>(&actual) + offset, sizeof(T));
      const auto a = std::bit_cast<Number>(first[i]);
      const auto b = std::bit_cast<Number>(found);
      if (std::bit_cast<Bytes>(a) == found || (nans_are_alike && std::isnan(a) && std::isnan(b))) continue;
      lines += fmt::format("  {}[{}] is {}, and should be {}\n", name, i, b, a);
    }
  });
  return lines;
}

}  // namespace random_kernels
