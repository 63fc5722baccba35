#include "kernel/language/value.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace throng::detail::kernel {
namespace {

constexpr std::size_t most_reads = 1024;
constexpr std::size_t most_writes = 32;

void check_writes(const Token& at, const std::set<Place>& writes, const Effects& others, Order order) {
  for (const Place& written : writes) {
    const auto clashes = [&](const Place& other) { return overlap(written, other); };
    if (std::ranges::none_of(others.reads, clashes) && std::ranges::none_of(others.writes, clashes)) continue;
    const std::string_view root = written.front();
    if (!root.starts_with('#')) {
      refuse(at, fmt::format("'{}' is changed and used in one expression, in an order that compilers differ on; give "
                             "the change a statement of its own",
                             root.substr(0, root.rfind('_'))));
    }
    if (order == Order::unspecified) {
      refuse(at, fmt::format("{} is used twice in one expression, in an order that compilers differ on; keep one "
                             "result in a variable first",
                             root.substr(1)));
    }
  }
}

}  // namespace

bool overlap(const Place& a, const Place& b) {
  const std::size_t shared = std::min(a.size(), b.size());
  for (std::size_t i = 0; i < shared; ++i) {
    if (a[i] != b[i] && !a[i].empty() && !b[i].empty()) return false;
  }
  return shared > 0;
}

void Value::absorb(const Value& operand) {
  effects.reads.insert(operand.effects.reads.begin(), operand.effects.reads.end());
  effects.writes.insert(operand.effects.writes.begin(), operand.effects.writes.end());
  if (!operand.place.empty()) effects.reads.insert(operand.place);
  is_constant = is_constant && operand.is_constant;
}

void Value::add_choice(const Value& operand) {
  if (operand.is_writable && !operand.place.empty()) choices.push_back(operand.place);
  choices.insert(choices.end(), operand.choices.begin(), operand.choices.end());
}

void check_order(const Token& at, std::span<const Value> operands, Order order) {
  Value earlier;
  for (const Value& operand : operands) {
    Value current;
    current.absorb(operand);
    check_writes(at, current.effects.writes, earlier.effects, order);
    check_writes(at, earlier.effects.writes, current.effects, order);
    earlier.absorb(current);
    if (earlier.effects.reads.size() > most_reads || earlier.effects.writes.size() > most_writes) {
      refuse(at, "this expression is too long; split it into statements");
    }
  }
}

Value combine(const Token& at, std::string text, const Type& type, std::span<const Value> operands, Order order) {
  check_order(at, operands, order);
  Value result{.text = std::move(text), .type = &type, .is_constant = true};
  for (const Value& operand : operands) result.absorb(operand);
  return result;
}

std::string comma_list(std::span<const Value> values) {
  std::string text;
  for (const Value& value : values) text.append(text.empty() ? "" : ", ").append(value.text);
  return text;
}

}  // namespace throng::detail::kernel
