#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ecs/storage/storage.hpp"

namespace throng::detail::ecs {

/// Sorts a system's rows by their depth along a reference, so that targets run before their holders, as `Up` promises.
/// The rows are sorted again only when they or the reference have changed.
class UpOrder {
 public:
  void update(Storage& storage, const ComponentState& reference, std::span<const ComponentId> with,
              std::span<const ComponentId> without);
  void invalidate() noexcept { revision_ = 0; }

  std::vector<std::uint32_t> places;
  std::vector<std::uint32_t> level_ends;
  std::uint64_t version = 0;  ///< Rises with each sort.

 private:
  /// One chunk's rows, as they were at a sort.
  struct Piece {
    const Chunk* chunk = nullptr;
    std::uint32_t first_place = 0;
    std::uint32_t count = 0;

    friend bool operator==(const Piece&, const Piece&) = default;
  };

  void sort(const Storage& storage, const Links& links);
  std::uint32_t depth_of(const Links& links, std::uint32_t index);

  // The world as it was at the last sort.
  std::uint64_t revision_ = 0;
  std::uint64_t loads_ = 0;
  std::uint64_t link_changes_ = 0;
  std::uint64_t clock_ = 0;
  std::vector<Piece> pieces_;

  // Scratch.
  std::vector<Piece> found_;
  std::vector<std::uint32_t> depths_;  // By entity index.
  std::vector<std::uint32_t> row_depths_;
  std::vector<std::uint32_t> path_;
};

}  // namespace throng::detail::ecs
