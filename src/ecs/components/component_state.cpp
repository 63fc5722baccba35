#include "ecs/components/component_state.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace throng::detail::ecs {

void include(ComponentSet& set, ComponentState& component, bool present) {
  const auto position = std::ranges::lower_bound(set, &component, named_before);
  if (present == (position != set.end() && *position == &component)) return;
  if (present) {
    set.insert(position, &component);
  } else {
    set.erase(position);
  }
}

void ComponentState::require_code() const {
  if (has_code()) return;
  fail(ErrorCode::invalid_state,
       "the code of {} went with its shared library, so its values cannot move; load that library and have it call "
       "component<{}>()",
       name, name);
}

void ComponentState::require_by_hand(std::string_view action) const {
  if (rule == nullptr) return;
  fail(ErrorCode::invalid_argument,
       "{} is derived by rule '{}' and cannot be {} by hand; change what it is derived from", name, rule->name, action);
}

void ComponentState::require_bytes(std::size_t count) const {
  if (kind == ComponentKind::cpu_only) {
    fail(ErrorCode::invalid_argument, "{} is CPU-only, so its values are not bytes; use its C++ type", name);
  }
  if (count != size) fail(ErrorCode::invalid_argument, "a value of {} takes {} bytes, not {}", name, size, count);
}

void ComponentState::relocate(std::byte* to, std::byte* from, std::size_t count) const noexcept {
  if (trivial) {
    if (count * size != 0) std::memcpy(to, from, count * size);
    return;
  }
  for (std::size_t at = 0; at < count * size; at += size) {
    hooks.move(to + at, from + at);
    hooks.destroy(from + at);
  }
}

void ComponentState::construct_derived(void* to) const noexcept {
  if (trivial) {
    std::memcpy(to, rule->initial.empty() ? initial.data() : rule->initial.data(), size);
  } else {
    hooks.construct(to);
  }
}

}  // namespace throng::detail::ecs
