#pragma once

#include <cstdint>
#include <string>

#include "throng/ecs/component_type.hpp"
#include "throng/ecs/entity.hpp"
#include "throng/mirror/reader.hpp"

// What a world with a context tells of where its values are, and of what it cost to move them.
namespace throng {

/// Tells where the newest values are of one component in one archetype, or of a resource, which counts as one chunk.
/// Both sides can be ahead at once, even in one chunk.
struct ColumnInfo {
  ComponentId component{};
  std::uint64_t gpu_bytes = 0;  ///< Zero until the GPU needs it.
  std::uint32_t gpu_ahead = 0;  ///< Chunks that the CPU would have to wait for.
  std::uint32_t cpu_ahead = 0;  ///< Chunks with changes that go up when the GPU next needs the column.
  bool lost = false;            ///< The GPU was ahead when the device failed.
};

/// Counts a world's waits and transfers since it was made. Subtract two to get what happened between them.
struct WorldStatistics {
  std::uint64_t waits = 0;              ///< One may bring several components.
  std::uint64_t bytes_uploaded = 0;     ///< Of columns and resources.
  std::uint64_t bytes_read_back = 0;    ///< Of the same, by waits, prefetches and requests.
  std::uint64_t bookkeeping_bytes = 0;  ///< Uploaded besides: the entities of rows, and the places of entities.

  friend bool operator==(const WorldStatistics&, const WorldStatistics&) = default;
  friend WorldStatistics operator-(const WorldStatistics& later, const WorldStatistics& earlier) noexcept {
    return {later.waits - earlier.waits, later.bytes_uploaded - earlier.bytes_uploaded,
            later.bytes_read_back - earlier.bytes_read_back, later.bookkeeping_bytes - earlier.bookkeeping_bytes};
  }
};

/// All the times that one caller has waited for one thing.
struct WaitInfo {
  std::string who{};   ///< As errors give it, "system 'steer'"; or outside systems the call, such as "get".
  std::string what{};  ///< The component's name, or that of a table or an array.
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;

  friend bool operator==(const WaitInfo&, const WaitInfo&) = default;
};

/// One component of a world, as a `Reader` asks for it: a table whose rows are entities. It lasts as long as the world.
class AnyValues : public Readable {
 public:
  using handle_type = Entity;

  /// Stands in a request for the world itself, whose value is the resource.
  static constexpr Entity resource{UINT32_MAX, 0};

 private:
  friend class AnyWorld;

  explicit AnyValues(detail::RowSource& source) noexcept : Readable(source) {}
};

/// `AnyValues` for a component whose type is known.
template <class T>
class Values : public AnyValues {
 public:
  using value_type = T;

 private:
  friend class World;

  explicit Values(const AnyValues& values) noexcept : AnyValues(values) {}
};

}  // namespace throng
