#include "kernel/grid/grid_state.hpp"

#include "core/fail.hpp"

namespace throng::detail::grid {
namespace {

constexpr float min_cell_size = 1e-18f;
constexpr float max_cell_size = 1e18f;
/// A system that takes its rows in the grid's order has an invocation for each of the grid's, and is this many times as
/// quick for each of its own.
constexpr std::uint64_t gain_of_order = 4;

KeyField only_key_field(const Schema& component, std::string_view label) {
  KeyField found;
  std::size_t count = 0;
  for (const Schema::Member& member : component.members()) {
    const Schema& type = member.type;
    if (type.kind() != Schema::Kind::vector || type.scalar_type() != Scalar::float32 || type.count() > 3) continue;
    found = {member.offset, type.count()};
    ++count;
  }
  if (count != 1) {
    fail(ErrorCode::invalid_argument,
         "{0}: {1} has {2} fields that are a vec2 or a vec3; name the key, as in Grid(world, &{1}::position, options)",
         label, component.name(), count);
  }
  return found;
}

}  // namespace

GridState::GridState(ecs::WorldAccess& world, ecs::ComponentState& key, std::optional<KeyField> part,
                     const GridOptions& options)
    : members_{world, key, options.filter},
      label_(fmt::format("the grid of {}", key.name)),
      part_(part ? *part : only_key_field(*key.schema, label_)),
      cell_size_(options.cell_size) {
  if (!(cell_size_ >= min_cell_size && cell_size_ <= max_cell_size)) {
    fail(ErrorCode::invalid_argument,
         "{}: GridOptions::cell_size is {}, and must be from {} to {}; the usual radius of a search is a good choice",
         label_, cell_size_, min_cell_size, max_cell_size);
  }
  if (part_.offset % 4 != 0 || part_.offset + part_.dimensions * sizeof(float) > key.size) {
    fail(ErrorCode::out_of_range, "{}: a vec{} at byte {} is not a part of the component", label_, part_.dimensions,
         part_.offset);
  }
  world.storage.registry.check(options.filter);
  members_.filter.with.push_back(key.id);
}

std::uint32_t GridState::count_members() const {
  const std::uint32_t count = members_.world.storage.count(members_.filter.with, members_.filter.without);
  if (count > max_points) {
    fail(ErrorCode::limit_exceeded, "{} would hold {} entities, and {} is the limit; narrow its filter", label_, count,
         max_points);
  }
  return count;
}

const View& GridState::refresh_for_caller() {
  ecs::WorldAccess& world = members_.world;
  if (world.activity.iterating != 0) {
    fail(ErrorCode::invalid_state,
         "{} cannot be brought up to date inside each, a finalizer or a system that does not take World&; call "
         "neighbours() before, and capture the result",
         label_);
  }
  // Like a system's run, this takes a tick, so that writes before it can be told from those after.
  const std::uint64_t tick = world.take_stamp();
  if (!cpu_freshness_.holds(members_)) {
    build_on_cpu("neighbours");
    cpu_freshness_.note_build(members_, tick);
  }
  return cpu_.view();
}

const View& GridState::refresh_on_cpu(const ecs::System& system) {
  const ecs::WorldAccess& world = members_.world;
  // The systems of a stage share a plan, and none of them begins until all are prepared.
  if (cpu_plan_ == world.storage.plan || cpu_freshness_.holds(members_)) return cpu_.view();
  build_on_cpu(system.label);
  // An `each` around the system can go on writing keys under a tick that has passed.
  if (world.activity.iterating == 0) cpu_freshness_.note_build(members_, world.storage.clock - 1);
  cpu_plan_ = world.storage.plan;
  return cpu_.view();
}

void GridState::note_finished(const ecs::System& system) noexcept {
  if (!system.declares(members_.key.id, true)) cpu_freshness_.extend(system.tick);
}

void GridState::build_on_cpu(std::string_view who) {
  cpu_freshness_.forget();
  const Cells cells = Cells::of(cell_size_, part_.dimensions, count_members());
  ecs::fetch_component(members_.world.coherence, members_.key, members_.filter, who);
  cpu_chunks_.clear();
  members_.for_each_chunk([this](const ecs::Chunk& chunk, std::uint32_t column) {
    cpu_chunks_.push_back({chunk.cells[column].data + part_.offset, chunk.entities(), chunk.count()});
  });
  cpu_.build(cells, cpu_chunks_, members_.key.size, members_.world.executor);
}

GpuGrid& GridState::refresh_on_gpu(const ecs::System& system) {
  if (!gpu_freshness_.holds(members_)) {
    build_on_gpu();
    gpu_freshness_.note_build(members_, system.tick);
  }
  // The system has its tick already, and will stamp the keys that it writes with it.
  if (system.declares(members_.key.id, true)) gpu_freshness_.extend(system.tick - 1);
  return *gpu_;
}

void GridState::build_on_gpu() {
  gpu_freshness_.forget();
  gpu_count_ = count_members();
  ecs::Coherence& coherence = *members_.world.coherence;
  uses_.clear();
  members_.for_each_archetype([&](ecs::Archetype& archetype, std::uint32_t column) {
    uses_.push_back(coherence.use(archetype, 0, Access::read));
    uses_.push_back(coherence.use(archetype, column, Access::read));
  });
  gpu_chunks_.clear();
  std::uint32_t ordinal = 0;
  members_.for_each_chunk([&](const ecs::Chunk& chunk, std::uint32_t column) {
    gpu_chunks_.push_back(
        {coherence.address(chunk, column) + part_.offset, coherence.address(chunk, 0), chunk.first_place, ordinal});
    ordinal += chunk.count();
  });
  if (!gpu_) gpu_.emplace(gpu_of(coherence.context()), label_);
  gpu_->build(Cells::of(cell_size_, part_.dimensions, gpu_count_),
              {.chunks = gpu_chunks_, .count = gpu_count_, .stride = members_.key.size, .uses = uses_});
}

bool GridState::suits_order_of(const ecs::System& system) const noexcept {
  std::uint64_t rows = 0;
  for (const ecs::Chunk* chunk : system.chunks) {
    if (!chunk->archetype->matches(members_.filter.with, members_.filter.without)) return false;
    rows += chunk->count();
  }
  return rows != 0 && rows * gain_of_order >= gpu_count_;
}

}  // namespace throng::detail::grid
