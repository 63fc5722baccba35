#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace throng {

/// A generational id for an object such as a row or an entity: the index of its slot, and a generation that changes
/// each time the slot is reused. So a stale handle never reaches the slot's next object.
///
/// All-zero bytes are the null handle, which is not slot 0. `Tag::name` is the handle's name in schemas and GLSL.
template <class Tag>
struct Handle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  /// False for the null handle. Whether the object still lives is a question for its owner.
  constexpr explicit operator bool() const noexcept { return generation != 0; }
  friend constexpr auto operator<=>(const Handle&, const Handle&) = default;
};

}  // namespace throng

template <class Tag>
struct std::hash<throng::Handle<Tag>> {
  std::size_t operator()(throng::Handle<Tag> handle) const noexcept {
    return std::hash<std::uint64_t>{}(std::uint64_t{handle.generation} << 32 | handle.index);
  }
};
