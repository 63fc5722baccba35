#pragma once

#include <vector>

#include "kernel/device/kept_words.hpp"
#include "kernel/glsl/input.hpp"

namespace throng::detail::kernel {

/// Tells whether anything that is kept about a world's chunks and their addresses may be out of date.
struct Layout {
  [[nodiscard]] static Layout of(const ecs::WorldState& world) noexcept;
  friend bool operator==(const Layout&, const Layout&) = default;

  std::uint64_t revision = 0;
  std::uint64_t addresses = 0;
};

/// A system's chunks on the device, so that one dispatch covers them all: for each a `ThrongItem` of system.glsl, and
/// then the item of each chunk number.
class WorkList {
 public:
  /// Brings the columns to the device and the list up to date, and adds the uses of both.
  void update(const Pass& pass, std::span<const ColumnUse> columns, std::vector<Use>& uses);
  /// For after the dispatch.
  static void note_writes(const Pass& pass, std::span<const ColumnUse> columns) noexcept;
  void invalidate() noexcept { layout_ = {}; }

  /// The entity of one of this version's rows, or null if the world's rows have changed since.
  [[nodiscard]] Entity entity_at(const ecs::WorldState& world, const ecs::System& system,
                                 std::uint32_t ordinal) const noexcept;

  [[nodiscard]] DeviceAddress address() const noexcept { return words_.address(); }

  /// The pages of the first item's columns.
  [[nodiscard]] std::span<const std::byte> first_pages(std::size_t columns) const noexcept {
    return std::as_bytes(std::span(pages_).first(columns));
  }

  std::uint32_t version = 0;
  std::uint32_t items = 0;
  std::uint32_t rows = 0;
  std::uint32_t longest = 0;     ///< The rows of the largest item.
  std::uint32_t numbers_at = 0;  ///< In words.

 private:
  /// What stays true of a chunk while `Layout::addresses` does. A rebuild need then not visit it, which misses the
  /// cache.
  struct Item {
    const ecs::Chunk* chunk = nullptr;
    ecs::Archetype* archetype = nullptr;
    std::uint32_t first_row = 0;
    std::uint32_t number = 0;
    bool has_pages = false;
  };

  void find_items(const Pass& pass);
  void rebuild(const Pass& pass, std::span<const ColumnUse> columns);

  std::vector<Item> known_;
  std::vector<DeviceAddress> pages_;  // Of each item's columns.
  std::uint64_t known_addresses_ = 0;
  std::vector<ecs::Archetype*> archetypes_;
  KeptWords words_{"work list"};
  Layout layout_;
};

/// Where one component's pages are on the device, by chunk number: how a kernel reaches any entity's value.
class PageTable {
 public:
  /// Brings the component's columns to the device and the table up to date, and adds the uses of both.
  void update(ecs::WorldState& world, const ecs::ComponentState& component, std::vector<Use>& uses);
  [[nodiscard]] DeviceAddress address() const noexcept { return words_.address(); }

 private:
  KeptWords words_{"page table"};
  Layout layout_;
};

/// Calls `visit(archetype, column)` for each that has entities with the component. The column of a tag is zero.
template <class Visit>
void for_each_column(ecs::WorldState& world, const ecs::ComponentState& component, Visit&& visit) {
  for (ecs::Archetype* archetype : world.storage->of(component).archetypes) {
    if (archetype->size != 0) visit(*archetype, archetype->column_of(component.id));
  }
}

}  // namespace throng::detail::kernel
