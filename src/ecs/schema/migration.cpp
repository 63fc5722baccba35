#include "ecs/schema/migration.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>
#include <variant>

#include "core/fail.hpp"
#include "core/schema/scalar.hpp"
#include "ecs/schema/load_options.hpp"

namespace throng::detail::ecs {
namespace {

using AnyNumber = std::variant<std::int64_t, std::uint64_t, double>;

/// Calls `use` with a zero of the type that stores the scalar.
template <class Use>
auto with_stored_type(Scalar type, Use&& use) {
  switch (type) {
    case Scalar::int8:
      return use(std::int8_t{});
    case Scalar::bool8:
    case Scalar::uint8:
      return use(std::uint8_t{});
    case Scalar::int16:
      return use(std::int16_t{});
    case Scalar::uint16:
      return use(std::uint16_t{});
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
      return !is_bool(type) || stored <= 1;
    };
    return std::visit(store, number);
  });
}

bool is_number(const Schema& type) {
  return type.kind() == Schema::Kind::scalar || type.kind() == Schema::Kind::enumeration;
}

}  // namespace

Migration::Migration(const Schema& from, const Schema& to, const LoadOptions& options, const std::string& subject)
    : options_(&options), from_size_(from.size()) {
  plan({.from = from, .to = to, .path = subject, .key = from.name()});
}

void Migration::plan(const Part& part) {
  if (part.from == part.to) {
    steps_.push_back({.part = part, .same = true});
  } else if (is_number(part.from) && is_number(part.to)) {
    plan_number(part);
  } else if (part.from.count() != 0 && part.to.count() != 0) {
    plan_elements(part);
  } else if (part.from.kind() == part.to.kind() && part.from.kind() != Schema::Kind::handle) {
    plan_fields(part);
  } else {
    fail(ErrorCode::unsupported, "{} was {} and cannot become {}; load with {{.drop = {{\"{}\"}}}} to start it afresh",
         part.path, part.from.name(), part.to.name(), part.key);
  }
}

void Migration::plan_number(const Part& part) {
  Step step{.part = part};
  if (part.from.kind() == Schema::Kind::enumeration && part.to.kind() == Schema::Kind::enumeration) {
    step.enumeration = enumerations_.size();
    enumerations_.emplace_back(part.from, part.to, *options_);
  }
  steps_.push_back(std::move(step));
}

void Migration::plan_elements(const Part& part) {
  const std::uint32_t count = std::min(part.from.count(), part.to.count());
  if (const std::string rest = fmt::format("{}[{}]", part.key, count);
      count < part.from.count() && !drops(*options_, rest)) {
    fail(ErrorCode::unsupported,
         "{} had {} elements and now has {}; load with {{.drop = {{\"{}\"}}}} to do without the rest", part.path,
         part.from.count(), count, rest);
  }
  const Schema& from = part.from.element();
  const Schema& to = part.to.element();
  for (std::uint32_t i = 0; i < count; ++i) {
    plan({from, to, part.from_offset + i * from.size(), part.to_offset + i * to.size(),
          fmt::format("{}[{}]", part.path, i), part.key});
  }
}

void Migration::plan_fields(const Part& part) {
  const std::span<const Schema::Member> fields = part.to.members();
  std::vector<const Schema::Member*> sources(fields.size());
  for (const Schema::Member& old : part.from.members()) {
    const std::string key = part.from.name() + "." + old.name;
    if (drops(*options_, key)) continue;
    const std::string* renamed = new_name_of(*options_, key);
    const auto now = std::ranges::find(fields, renamed != nullptr ? *renamed : old.name, &Schema::Member::name);
    if (now == fields.end() && renamed != nullptr) {
      fail(ErrorCode::unsupported, "{} is to be renamed {}, which {} does not have", key, *renamed, part.to.name());
    }
    if (now == fields.end()) {
      const auto added = std::ranges::find_if(fields, [&](const Schema::Member& field) {
        return field.type == old.type &&
               std::ranges::count(part.from.members(), field.name, &Schema::Member::name) == 0;
      });
      fail(ErrorCode::unsupported, "it holds {}.{}, which {} no longer has; {}", part.path, old.name, part.to.name(),
           added != fields.end() ? rename_or_drop(key, added->name) : rename_or_drop(key));
    }
    if (const auto* other = std::exchange(sources[static_cast<std::size_t>(now - fields.begin())], &old)) {
      fail(ErrorCode::unsupported, "{}.{} and {} would both load as {}; drop one of them", part.from.name(),
           other->name, key, now->name);
    }
    plan({old.type, now->type, part.from_offset + old.offset, part.to_offset + now->offset, part.path + "." + now->name,
          key});
  }
}

void Migration::apply(std::byte* to, const std::byte* from, std::size_t count, std::span<const std::byte> initial) {
  for (std::size_t i = 0; i < count; ++i, to += initial.size(), from += from_size_) {
    std::ranges::copy(initial, to);
    for (const Step& step : steps_) convert(step, to + step.part.to_offset, from + step.part.from_offset);
  }
}

void Migration::convert(const Step& step, std::byte* to, const std::byte* from) {
  const Part& part = step.part;
  if (step.same) return void(std::memcpy(to, from, part.to.size()));
  AnyNumber number = load_number(part.from.scalar_type(), from);
  if (step.enumeration) {
    const auto old = std::visit([](auto held) { return static_cast<std::int64_t>(held); }, number);
    const std::optional<std::int64_t> now = enumerations_[*step.enumeration].convert(old, part.path);
    if (!now) return;
    // An enum's 64 bits are kept in a signed number, whichever its type.
    const bool is_unsigned = part.to.scalar_type() == Scalar::uint64;
    number = is_unsigned ? AnyNumber(static_cast<std::uint64_t>(*now)) : AnyNumber(*now);
  }
  if (!store_number(part.to.scalar_type(), to, number)) {
    fail(ErrorCode::unsupported, "{} is {}, which {} cannot hold", part.path,
         std::visit([](auto value) { return fmt::format("{}", value); }, number), part.to.name());
  }
}

}  // namespace throng::detail::ecs
