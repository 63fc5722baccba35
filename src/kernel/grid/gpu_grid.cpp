#include "kernel/grid/gpu_grid.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "throng/ecs/entity.hpp"

#include "core/bits.hpp"
#include "core/containers.hpp"
#include "gpu/built_in_pipeline.hpp"
#include "mirror/transfers.hpp"

namespace throng::detail::grid {
namespace {

constexpr std::uint32_t grid_buckets_spirv[] =
#include "grid_buckets.comp.inc"
    ;
constexpr std::uint32_t grid_fill_spirv[] =
#include "grid_fill.comp.inc"
    ;
constexpr char search_glsl[] =
#include "cells.glsl.inc"
#include "walk.glsl.inc"
    ;

constexpr std::uint32_t build_group_size = 128;
/// A search loads points four at a time.
constexpr std::uint32_t padding_points = 3;

/// As in build.glsl.
struct BuildArguments {
  DeviceAddress chunks;
  DeviceAddress buckets;
  DeviceAddress ordinals;
  DeviceAddress points;
  DeviceAddress entities;
  DeviceAddress starts;
  DeviceAddress places;
  Cells cells;
  std::uint32_t chunk_count;
  std::uint32_t count;
  std::uint32_t stride;
  std::uint32_t padding = 0;
};

}  // namespace

GpuGrid::GpuGrid(Gpu& gpu, std::string label)
    : context_(share(gpu.context)),
      gpu_(gpu),
      label_(std::move(label)),
      find_buckets_(built_in_pipeline(gpu.context, "grid buckets", grid_buckets_spirv)),
      algorithms_(gpu.context, {.name = label_}),
      fill_(built_in_pipeline(gpu.context, "grid fill", grid_fill_spirv)),
      resource_{.owner = &gpu} {}

std::string_view GpuGrid::glsl() noexcept { return search_glsl; }

void GpuGrid::build(const Cells& cells, const Source& source) {
  gpu_.prepare(source.uses, label_);
  uses_.assign(source.uses.begin(), source.uses.end());
  uses_.push_back({&resource_, Access::write});
  reserve(source.count, cells.buckets());
  upload_chunks(source.chunks);
  cells_ = cells;

  BuildArguments arguments{.chunks = chunks_.address(),
                           .points = arrays_.points.address(),
                           .entities = arrays_.entities.address(),
                           .starts = starts_.address(),
                           .places = arrays_.places.address(),
                           .cells = cells,
                           .chunk_count = static_cast<std::uint32_t>(source.chunks.size()),
                           .count = source.count,
                           .stride = source.stride};
  if (source.count != 0) {
    Buffer& buckets = *arrays_.buckets;
    Buffer& ordinals = *arrays_.ordinals;
    arguments.buckets = buckets.address();
    arguments.ordinals = ordinals.address();
    uses_.insert(uses_.end(), {buckets.use(Access::write), ordinals.use(Access::write)});
    find_buckets_.dispatch(
        {.groups = divide_up(source.count, build_group_size), .push = bytes_of(arguments), .uses = uses_});
    algorithms_.sort<std::uint32_t>(
        {.keys = buckets, .values = &ordinals, .count = source.count, .key_bits = cells.bucket_bits + 1});
  }
  fill_.dispatch({.groups = divide_up(std::max(source.count, cells.buckets() + 1), build_group_size),
                  .push = bytes_of(arguments),
                  .uses = uses_});
}

Allocation GpuGrid::allocate(std::uint64_t bytes) { return gpu_.allocator.allocate(MemoryKind::device, bytes, label_); }

void GpuGrid::reserve(std::uint32_t count, std::uint32_t buckets) {
  // Nothing is kept from one build to the next, so old memory goes first and can be part of the new.
  if (const std::uint64_t bytes = (std::uint64_t{buckets} + 1) * sizeof(std::uint32_t); starts_.size() < bytes) {
    starts_ = {};
    starts_ = allocate(bytes);
  }
  if (count <= arrays_.capacity) return;
  const std::uint32_t capacity = std::clamp(arrays_.capacity + arrays_.capacity / 2, count, max_points);
  const std::uint64_t rows = capacity;
  arrays_ = {};
  Arrays grown{.capacity = capacity};
  grown.points = allocate((rows + padding_points) * sizeof(Point));
  grown.entities = allocate(rows * sizeof(Entity));
  grown.places = allocate(rows * sizeof(std::uint32_t));
  const BufferOptions words{.name = label_, .size = rows * sizeof(std::uint32_t)};
  grown.buckets.emplace(*context_, words);
  grown.ordinals.emplace(*context_, words);
  arrays_ = std::move(grown);
}

void GpuGrid::upload_chunks(std::span<const GpuChunk> chunks) {
  if (chunks_.size() < chunks.size_bytes()) {
    chunks_ = allocate(std::bit_ceil(chunks.size_bytes()));
    uploaded_.clear();
  }
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(chunks, uploaded_).in1 - chunks.begin());
  const std::span<const GpuChunk> changed = chunks.subspan(same);
  if (changed.empty()) return;
  uploaded_.resize(same);
  reserve_more(uploaded_, changed.size());

  Uploader& uploader = Transfers::of(gpu_).uploader;
  const Use writing[] = {{&resource_, Access::write}};
  uploader.begin(writing);
  uploader.put(chunks_.address() + same * sizeof(GpuChunk), changed.data(), changed.size_bytes());
  uploader.finish();
  gpu_.statistics.bookkeeping_bytes += changed.size_bytes();
  uploaded_.insert(uploaded_.end(), changed.begin(), changed.end());
}

}  // namespace throng::detail::grid
