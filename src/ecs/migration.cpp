#include "ecs/migration.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>
#include <variant>

#include "core/fail.hpp"

namespace throng::detail::ecs {
namespace {

using AnyNumber = std::variant<std::int64_t, std::uint64_t, double>;

/// Calls `use` with a zero of the type that stores the scalar.
template <class Use>
auto with_stored_type(Scalar type, Use&& use) {
  switch (type) {
    case Scalar::int32:
      return use(std::int32_t{});
    case Scalar::float32:
      return use(float{});
    case Scalar::int64:
      return use(std::int64_t{});
    case Scalar::uint64:
      return use(std::uint64_t{});
    case Scalar::float64:
      return use(double{});
    default:
      return use(std::uint32_t{});
  }
}

AnyNumber load_number(Scalar type, const std::byte* from) {
  return with_stored_type(type, [&]<class T>(T value) -> AnyNumber {
    std::memcpy(&value, from, sizeof(value));
    using Integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return static_cast<std::conditional_t<std::is_floating_point_v<T>, double, Integer>>(value);
  });
}

/// A floating-point type may round a value. An integer must hold it exactly.
template <class To, class From>
bool holds(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_floating_point_v<To>) {
    const auto real = static_cast<double>(value);
    return !std::isfinite(real) || std::abs(real) <= Limits::max();
  } else if constexpr (std::is_floating_point_v<From>) {
    return std::trunc(value) == value && value >= static_cast<From>(Limits::min()) &&
           value < std::ldexp(1.0, Limits::digits);
  } else {
    return std::in_range<To>(value);
  }
}

bool store_number(Scalar type, std::byte* to, const AnyNumber& number) {
  return with_stored_type(type, [&]<class T>(T stored) {
    const auto store = [&](auto value) {
      if (!holds<T>(value)) return false;
      stored = static_cast<T>(value);
      std::memcpy(to, &stored, sizeof(stored));
      return type != Scalar::boolean || stored <= 1;
    };
    return std::visit(store, number);
  });
}

bool is_number(const Schema& type) {
  return type.kind() == Schema::Kind::scalar || type.kind() == Schema::Kind::enumeration;
}

/// A value that had a name keeps that name. One that had none keeps its number.
AnyNumber renamed(const AnyNumber& number, const Schema& from, const Schema& to, std::string_view path) {
  if (from.kind() != Schema::Kind::enumeration || to.kind() != Schema::Kind::enumeration) return number;
  const auto value = std::visit([](auto held) { return static_cast<std::int64_t>(held); }, number);
  const auto old = std::ranges::find(from.enumerators(), value, &Schema::Enumerator::value);
  if (old == from.enumerators().end()) return number;
  const auto now = std::ranges::find(to.enumerators(), old->name, &Schema::Enumerator::name);
  if (now == to.enumerators().end()) {
    fail(ErrorCode::unsupported, "{} is {}, which {} no longer has", path, old->name, to.name());
  }
  if (to.scalar_type() == Scalar::uint64) return static_cast<std::uint64_t>(now->value);
  return now->value;
}

}  // namespace

Migration::Migration(const Schema& from, const Schema& to) { plan(from, 0, to, 0, to.name()); }

void Migration::plan(const Schema& from, std::uint32_t from_offset, const Schema& to, std::uint32_t to_offset,
                     const std::string& path) {
  if (const bool same = from == to; same || (is_number(from) && is_number(to))) {
    steps_.push_back({from_offset, to_offset, from, to, same, path});
  } else if (from.count() != 0 && to.count() != 0) {
    for (std::uint32_t i = 0; i < std::min(from.count(), to.count()); ++i) {
      plan(from.element(), from_offset + i * from.element().size(), to.element(), to_offset + i * to.element().size(),
           fmt::format("{}[{}]", path, i));
    }
  } else if (from.kind() == to.kind() && from.kind() != Schema::Kind::handle) {
    for (const Schema::Member& now : to.members()) {
      const auto old = std::ranges::find(from.members(), now.name, &Schema::Member::name);
      if (old == from.members().end()) continue;
      plan(old->type, from_offset + old->offset, now.type, to_offset + now.offset, path + "." + now.name);
    }
  } else {
    fail(ErrorCode::unsupported, "{} was {} and cannot become {}; rename the field to start it afresh", path,
         from.name(), to.name());
  }
}

void Migration::apply(std::byte* to, const std::byte* from) const {
  for (const Step& step : steps_) {
    if (step.same) {
      std::memcpy(to + step.to, from + step.from, step.to_type.size());
      continue;
    }
    const AnyNumber number =
        renamed(load_number(step.from_type.scalar_type(), from + step.from), step.from_type, step.to_type, step.path);
    if (!store_number(step.to_type.scalar_type(), to + step.to, number)) {
      fail(ErrorCode::unsupported, "{} is {}, which {} cannot hold", step.path,
           std::visit([](auto value) { return fmt::format("{}", value); }, number), step.to_type.name());
    }
  }
}

}  // namespace throng::detail::ecs
