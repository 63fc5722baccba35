#include "kernel/flatten/pointer.hpp"

#include <algorithm>

namespace throng::detail::ir::flat {

Value whole_offset(const Target& target, Code& code) {
  const Value fixed = code.word(target.offset);
  return target.dynamic == no_value ? fixed : code.binary(Op::add, target.dynamic, fixed);
}

bool PointerShape::include(const Pointer& pointer) {
  bool widened = !nullable_ && (pointer.nullable || pointer.targets.empty());
  nullable_ = nullable_ || widened;
  for (const Target& target : pointer.targets) {
    const auto found = std::ranges::find_if(ways_, [&](const Way& way) { return way.holds(target); });
    if (found != ways_.end()) {
      widened = widened || (found->is_checked && !target.is_checked);
      found->is_checked = found->is_checked && target.is_checked;
      continue;
    }
    widened = true;
    Way added{target.object,     target.extent,
              target.offset,     target.dynamic != no_value,
              target.is_checked, target.address != no_value};
    const auto is_kin = [&](const Way& way) { return way.shares_array(target); };
    if (added.is_dynamic || std::cmp_greater_equal(std::ranges::count_if(ways_, is_kin), most_places_)) {
      added.is_dynamic = true;
      added.offset = 0;
      for (const Way& way : ways_) added.is_checked = added.is_checked && (way.is_checked || !is_kin(way));
      std::erase_if(ways_, is_kin);
    }
    ways_.push_back(added);
  }
  return widened;
}

std::vector<Value> PointerShape::split(const Pointer& pointer, Code& code) const {
  std::vector<Value> values;
  for (const Way& way : ways_) {
    Value when = code.truth(false);
    Value offset = code.word(0);
    Value address = code.constant(Type::pointer, 0);
    bool is_first = true;
    for (const Target& target : pointer.targets) {
      if (!way.holds(target)) continue;
      const Value chosen = std::exchange(is_first, false) ? code.truth(true) : target.when;
      when = code.binary(Op::bit_or, when, target.when);
      if (way.is_dynamic) offset = code.select(chosen, whole_offset(target, code), offset);
      if (way.has_address) address = code.select(chosen, target.address, address);
    }
    if (!is_certain()) values.push_back(when);
    if (way.is_dynamic) values.push_back(offset);
    if (way.has_address) values.push_back(address);
  }
  return values;
}

Pointer PointerShape::assemble(std::span<const Value> values, Code& code) const {
  Pointer pointer{.nullable = nullable_};
  auto next = values.begin();
  for (const Way& way : ways_) {
    Target& target = pointer.targets.emplace_back(Target{way.object, way.extent, way.offset, no_value, way.is_checked});
    target.when = is_certain() ? code.truth(true) : *next++;
    if (way.is_dynamic) target.dynamic = *next++;
    if (way.has_address) target.address = *next++;
  }
  return pointer;
}

}  // namespace throng::detail::ir::flat
