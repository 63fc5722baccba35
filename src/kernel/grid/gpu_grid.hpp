#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/compute/algorithms.hpp"

#include "gpu/gpu.hpp"
#include "kernel/grid/cells.hpp"

namespace throng::detail::grid {

/// Tells a build on the GPU where one chunk's keys and entities are: `Chunk` in build.glsl. It has one row or more.
struct GpuChunk {
  DeviceAddress keys = 0;  ///< The first row's.
  DeviceAddress entities = 0;
  std::uint32_t first_place = 0;
  std::uint32_t first_ordinal = 0;  ///< How many rows the chunks before it have.

  friend bool operator==(const GpuChunk&, const GpuChunk&) = default;
};

/// Tells a shader where a built grid is, so that it can search it: `ThrongGrid` in walk.glsl.
struct GpuView {
  DeviceAddress points = 0;
  DeviceAddress entities = 0;
  DeviceAddress starts = 0;
  Cells cells;
};

/// Builds and holds a grid in device memory, for shaders to search. It has the same contents as a `CpuGrid` of the same
/// rows, and is built with no readback.
class GpuGrid {
 public:
  /// The rows to build from.
  struct Source {
    std::span<const GpuChunk> chunks;
    std::uint32_t count = 0;  ///< Up to `max_points`.
    std::uint32_t stride = 0;
    std::span<const Use> uses;  ///< Of the keys and the entities.
  };

  /// `label` starts error messages.
  GpuGrid(Gpu& gpu, std::string label);

  /// Records a build. The list of chunks is uploaded only if it differs from the last. After a failure the grid must be
  /// built again before it is searched.
  void build(const Cells& cells, const Source& source);

  [[nodiscard]] GpuView view() const noexcept {
    return {arrays_.points.address(), arrays_.entities.address(), starts_.address(), cells_};
  }
  /// The place of every row, in the grid's order. Invocations that take them in this order search the same cells.
  [[nodiscard]] DeviceAddress places() const noexcept { return arrays_.places.address(); }
  /// For reading either.
  [[nodiscard]] Use use() noexcept { return {&resource_, Access::read}; }

  /// The text of the search, to follow that of gpu.glsl and the declaration of `Entity`.
  [[nodiscard]] static std::string_view glsl() noexcept;

 private:
  /// The memory that grows with the number of rows.
  struct Arrays {
    std::uint32_t capacity = 0;
    Allocation points;
    Allocation entities;
    Allocation places;
    std::optional<Buffer> buckets;
    std::optional<Buffer> ordinals;
  };

  Allocation allocate(std::uint64_t bytes);
  void reserve(std::uint32_t count, std::uint32_t buckets);
  void upload_chunks(std::span<const GpuChunk> chunks);

  std::shared_ptr<Context> context_;
  Gpu& gpu_;
  std::string label_;
  const Pipeline& find_buckets_;
  DeviceAlgorithms algorithms_;
  const Pipeline& fill_;
  Resource resource_;
  Cells cells_;
  Arrays arrays_;
  Allocation starts_;
  Allocation chunks_;
  std::vector<GpuChunk> uploaded_;
  std::vector<Use> uses_;
};

}  // namespace throng::detail::grid
