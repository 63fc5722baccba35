#pragma once

#include "ecs/indexes/entity_index.hpp"

namespace throng::detail::ecs {

/// A world's indexes, by name and by the number that an `AnyIndex` holds. A number is never used again.
class IndexList {
 public:
  IndexList(Storage& storage, Coherence* coherence, Executor& executor) noexcept
      : storage_(storage), coherence_(coherence), executor_(executor) {}

  /// As `AnyWorld::add_index` and `remove_index`.
  AnyIndex add(std::string_view name, std::span<const ComponentId> keys, const Filter& filter);
  void remove(std::string_view name);

  /// Throws for another world's index, or one that was removed.
  [[nodiscard]] EntityIndex& at(const AnyIndex& index) const;
  /// Null where one was removed.
  [[nodiscard]] std::span<const std::unique_ptr<EntityIndex>> all() const noexcept { return indexes_; }

 private:
  friend AnyIndex;

  /// One past the last if there is none.
  [[nodiscard]] std::uint32_t number_of(std::string_view name) const noexcept;
  void erase(std::uint32_t number) noexcept;

  Storage& storage_;
  Coherence* coherence_;
  Executor& executor_;
  std::vector<std::unique_ptr<EntityIndex>> indexes_;
};

}  // namespace throng::detail::ecs
