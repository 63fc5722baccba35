#pragma once

#include <string_view>

#include "throng/core/handle.hpp"

namespace throng {

namespace detail {
struct EntityTag {
  static constexpr std::string_view name = "Entity";
};
}  // namespace detail

/// An entity of one world, for as long as that entity lives. It can be stored in a component's field.
using Entity = Handle<detail::EntityTag>;

/// Whether this is what `Commands::spawn` gives a parallel system: a stand-in that only commands understand.
[[nodiscard]] constexpr bool is_provisional(Entity entity) noexcept { return entity.index >> 31 != 0; }

}  // namespace throng
