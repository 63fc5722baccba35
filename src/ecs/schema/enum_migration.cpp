#include "ecs/schema/enum_migration.hpp"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

#include "core/bits.hpp"
#include "core/fail.hpp"
#include "core/schema/scalar.hpp"
#include "ecs/schema/load_options.hpp"

namespace throng::detail::ecs {
namespace {

std::uint64_t enum_bits(std::int64_t value, const Schema& type) {
  return static_cast<std::uint64_t>(value) & low_bits(type.size() * 8);
}

std::int64_t enum_value(std::uint64_t bits, const Schema& type) {
  const std::uint32_t above = is_signed_integer(type.scalar_type()) ? 64 - type.size() * 8 : 0;
  return static_cast<std::int64_t>(bits << above) >> above;
}

const Schema::Enumerator* enumerator_named(const Schema& type, const std::string& name) {
  const auto found = std::ranges::find(type.enumerators(), name, &Schema::Enumerator::name);
  return found != type.enumerators().end() ? &*found : nullptr;
}

/// Whether its values seem to be sets of bits: each is made of those that have names, and they are not a plain count.
bool is_flags(const Schema& type) {
  std::uint64_t named = 0;
  std::uint64_t all = 0;
  std::uint64_t highest = 0;
  for (const Schema::Enumerator& item : type.enumerators()) {
    const std::uint64_t bits = enum_bits(item.value, type);
    all |= bits;
    named |= std::has_single_bit(bits) ? bits : 0;
    highest = std::max(highest, bits);
  }
  const std::size_t count = type.enumerators().size();
  return all == named && !(count > 2 && highest <= count);
}

/// The value of a name, or of several with `|` between them.
std::int64_t value_named(const Schema& type, std::string_view names, const std::string& key) {
  std::int64_t value = 0;
  for (std::size_t start = 0; start <= names.size();) {
    const std::string name(names.substr(start, names.find('|', start) - start));
    const Schema::Enumerator* item = enumerator_named(type, name);
    if (item == nullptr)
      fail(ErrorCode::unsupported, "{} is to be renamed {}, which {} does not have", key, name, type.name());
    value |= item->value;
    start += name.size() + 1;
  }
  return value;
}

}  // namespace

std::optional<std::int64_t> EnumMigration::convert(std::int64_t value, const std::string& path) {
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  return known_.emplace(value, decide(value, path)).first->second;
}

void EnumMigration::follow_name(const std::string& name, Mapping& mapping) const {
  if (mapping.told) return;
  const std::string key = from_.name() + "." + name;
  const std::string* renamed = new_name_of(*options_, key);
  if (renamed != nullptr || drops(*options_, key)) {
    mapping = {key, mapping.named, true};
    if (renamed != nullptr) mapping.value = value_named(to_, *renamed, key);
    return;
  }
  if (mapping.key.empty()) mapping.key = key;
  const Schema::Enumerator* now = enumerator_named(to_, name);
  if (now == nullptr || !mapping.named) return;
  if (mapping.value && *mapping.value != now->value) {
    fail(ErrorCode::unsupported, "{} and {} had one value, and now have two; {}", mapping.key, key,
         rename_or_drop(key, name));
  }
  mapping.value = now->value;
}

EnumMigration::Mapping EnumMigration::mapping_of(std::int64_t value) const {
  Mapping mapping{.named = std::ranges::count(from_.enumerators(), value, &Schema::Enumerator::value) != 0};
  if (!mapping.named) follow_name(std::to_string(value), mapping);
  // What the user says of any of a value's names settles it, even where the others disagree.
  for (const bool only_told : {true, false}) {
    for (const Schema::Enumerator& item : from_.enumerators()) {
      if (item.value != value) continue;
      const std::string key = from_.name() + "." + item.name;
      if (!only_told || drops(*options_, key) || new_name_of(*options_, key) != nullptr)
        follow_name(item.name, mapping);
    }
  }
  return mapping;
}

std::optional<std::int64_t> EnumMigration::by_bits(std::int64_t value, Mapping& obstacle) const {
  std::uint64_t result = 0;
  for (std::uint64_t left = enum_bits(value, from_); left != 0; left &= left - 1) {
    const Mapping bit = mapping_of(enum_value(std::uint64_t{1} << std::countr_zero(left), from_));
    const std::uint64_t now = enum_bits(bit.value.value_or(0), to_);
    if (!bit.told && !std::has_single_bit(now)) {
      obstacle = bit;
      return std::nullopt;
    }
    result |= now;
  }
  return enum_value(result, to_);
}

bool EnumMigration::keeps_meaning(std::int64_t value) const {
  const std::uint64_t bits = enum_bits(value, from_);
  const auto bears_on_it = [&](std::int64_t other, const Schema& type) {
    const std::uint64_t flag = enum_bits(other, type);
    return other == value || (std::has_single_bit(flag) && (flag & bits) != 0);
  };
  const auto stays = [&](const Schema::Enumerator& item) {
    return !bears_on_it(item.value, from_) || mapping_of(item.value).value == item.value;
  };
  const auto was_there = [&](const Schema::Enumerator& item) {
    if (!bears_on_it(item.value, to_)) return true;
    // A new name for zero is a name for having no flags.
    if (value == 0) return enumerator_named(from_, item.name) == nullptr;
    return mapping_of(item.value).value == item.value;
  };
  return std::ranges::all_of(from_.enumerators(), stays) && std::ranges::all_of(to_.enumerators(), was_there);
}

std::optional<std::int64_t> EnumMigration::decide(std::int64_t value, const std::string& path) const {
  const Mapping whole = mapping_of(value);
  const bool several_bits = std::popcount(enum_bits(value, from_)) > 1;
  if (whole.told) return whole.value || !is_flags(from_) ? whole.value : 0;
  Mapping obstacle = whole;
  const std::optional<std::int64_t> flags = several_bits ? by_bits(value, obstacle) : std::nullopt;
  if (whole.value) {
    // A name such as `all` may have gained flags that the saved value never had.
    const std::uint64_t had = enum_bits(flags.value_or(0), to_);
    const std::uint64_t has = enum_bits(*whole.value, to_);
    if (std::popcount(had) < 2 || has == had || (has & had) != had) return whole.value;
    fail(ErrorCode::unsupported,
         "{} is {}, which now has more flags than it had; load with {{.rename = {{{{\"{}\", \"A|B\"}}}}}} to say which "
         "it gets",
         path, whole.key, whole.key);
  }
  if (whole.named) {
    fail(ErrorCode::unsupported, "{} is {}, which {} no longer has; {}", path, whole.key, to_.name(),
         rename_or_drop(whole.key));
  }
  if (flags) return flags;
  if (keeps_meaning(value)) return value;
  if (obstacle.named && !obstacle.value) {
    fail(ErrorCode::unsupported, "{} has the flag {}, which {} no longer has; {}", path, obstacle.key, to_.name(),
         rename_or_drop(obstacle.key));
  }
  fail(ErrorCode::unsupported, "{} is {}, which had no name in {} and would now mean something else; {}", path, value,
       from_.name(), rename_or_drop(whole.key));
}

}  // namespace throng::detail::ecs
