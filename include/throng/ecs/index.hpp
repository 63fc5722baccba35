#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "throng/core/bytes.hpp"
#include "throng/ecs/entity.hpp"

namespace throng {

namespace detail::ecs {
class IndexList;
}  // namespace detail::ecs

/// Finds entities by the values of their key components. It is a view, valid while its world lives.
///
/// Keys are equal when their fields are, except that 0 and -0 are one key, and so are all NaNs.
class AnyIndex {
 public:
  AnyIndex(detail::ecs::IndexList& list, std::uint32_t number) noexcept : list_(&list), number_(number) {}

  /// The entities with these values, one for each key component, by rising `Entity::index`. The span is valid until
  /// the world is changed and this index is then searched again, or a system that declares it runs.
  [[nodiscard]] std::span<const Entity> find_bytes(std::span<const std::span<const std::byte>> keys) const;

 private:
  friend class detail::ecs::IndexList;

  detail::ecs::IndexList* list_;
  std::uint32_t number_;
};

/// `AnyIndex` with the types of its keys.
template <class... Keys>
class Index : public AnyIndex {
 public:
  explicit Index(AnyIndex index) noexcept : AnyIndex(index) {}

  [[nodiscard]] std::span<const Entity> find(const Keys&... keys) const {
    return find_bytes(std::array{bytes_of(keys)...});
  }
};

}  // namespace throng
