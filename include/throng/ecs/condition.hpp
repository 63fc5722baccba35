#pragma once

#include <cstdint>
#include <type_traits>

#include "throng/core/field.hpp"
#include "throng/ecs/component.hpp"

namespace throng {

enum class Comparison { equal, not_equal, less, at_most, greater, at_least };

/// Compares one number of a resource, such as the result of a reduction, with a constant. It ends a series of ticks:
/// `world.step(1000, when(&Census::sick) == 0)`. The number must be a 32-bit integer or a float, and is compared as a
/// `double`.
struct Condition {
  ComponentId resource{};
  std::uint32_t offset = 0;  ///< Of the number, in bytes.
  Comparison comparison = Comparison::equal;
  double value = 0;
  const detail::ecs::ComponentType* type = nullptr;  ///< Set by `when`, in place of `resource`. It suits any world.
};

/// What `when` returns. Comparing it with a number gives a `Condition`.
class WatchedNumber {
 public:
  WatchedNumber(const detail::ecs::ComponentType& type, std::uint32_t offset) noexcept
      : type_(&type), offset_(offset) {}

  [[nodiscard]] Condition operator==(double value) const noexcept { return is(Comparison::equal, value); }
  [[nodiscard]] Condition operator!=(double value) const noexcept { return is(Comparison::not_equal, value); }
  [[nodiscard]] Condition operator<(double value) const noexcept { return is(Comparison::less, value); }
  [[nodiscard]] Condition operator<=(double value) const noexcept { return is(Comparison::at_most, value); }
  [[nodiscard]] Condition operator>(double value) const noexcept { return is(Comparison::greater, value); }
  [[nodiscard]] Condition operator>=(double value) const noexcept { return is(Comparison::at_least, value); }

 private:
  [[nodiscard]] Condition is(Comparison comparison, double value) const noexcept {
    return {.offset = offset_, .comparison = comparison, .value = value, .type = type_};
  }

  const detail::ecs::ComponentType* type_;
  std::uint32_t offset_;
};

/// Names a number of a resource, by a pointer to a member or a `field`, for a `Condition`.
template <class Selector>
[[nodiscard]] WatchedNumber when(Selector part) noexcept {
  using Number = FieldType<Selector>;
  static_assert(std::is_arithmetic_v<Number> && sizeof(Number) == 4,
                "a condition compares a 32-bit integer or a float");
  return {detail::ecs::type_of<typename detail::Select<Selector>::Owner>, detail::range_of(part).offset};
}

}  // namespace throng
