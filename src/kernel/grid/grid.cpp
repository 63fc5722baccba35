// A grid's handle, and its part as a kernel's parameter.
#include "throng/kernel/grid.hpp"

#include <array>
#include <new>

#include "throng/ecs/any_world.hpp"

#include "core/fail.hpp"
#include "kernel/dispatch/recording.hpp"
#include "kernel/grid/grid_state.hpp"

namespace throng {
namespace {

std::optional<detail::grid::KeyField> key_field_named(const detail::ecs::ComponentState& key, std::string_view field) {
  if (!key.schema) detail::fail(ErrorCode::invalid_argument, "a grid's key needs fields, and {} has none", key.name);
  if (field.empty()) return std::nullopt;
  for (const auto& [name, type, offset] : key.schema->members()) {
    if (name != field) continue;
    if (type == schema_of<glm::vec2>() || type == schema_of<glm::vec3>())
      return detail::grid::KeyField{offset, type.count()};
  }
  detail::fail(ErrorCode::invalid_argument, "the grid of {}: it has no field '{}' that is a vec2 or a vec3", key.name,
               field);
}

}  // namespace

AnyGrid::AnyGrid(AnyWorld& world, ComponentId key, std::string_view field, const GridOptions& options) {
  detail::ecs::WorldAccess& inside = detail::ecs::access_of(world);
  inside.activity.require_own_thread("make a grid");
  detail::ecs::ComponentState& component = inside.storage.registry.at(key);
  state_ = std::make_shared<detail::grid::GridState>(inside, component, key_field_named(component, field), options);
}

AnyGrid::AnyGrid(AnyWorld& world, const detail::ecs::ComponentType& key, std::optional<detail::grid::KeyField> part,
                 const GridOptions& options) {
  detail::ecs::WorldAccess& inside = detail::ecs::access_of(world);
  inside.activity.require_own_thread("make a grid");
  state_ = std::make_shared<detail::grid::GridState>(inside, inside.intern(key), part, options);
}

const std::shared_ptr<detail::grid::GridState>& AnyGrid::state() const {
  if (!state_) detail::fail(ErrorCode::stale_handle, "the grid has been moved from; use the one that it was moved to");
  return state_;
}

const Schema& AnyGrid::key() const { return state()->key(); }

const detail::grid::View& AnyGrid::refreshed_view() const { return state()->refresh_for_caller(); }

}  // namespace throng

namespace throng::detail::grid {

/// Gives a kernel its `Neighbours` parameter: brings the grid up to date on the side that the kernel runs on, and binds
/// it.
class GridInput final : public kernel::Input {
 public:
  explicit GridInput(const kernel::Setup& setup) : world_(setup.world) {}

  void take(const void* argument) override {
    const std::shared_ptr<GridState>& grid = static_cast<const AnyGrid*>(argument)->state();
    if (&grid->world() != &world_) fail(ErrorCode::invalid_argument, "{} belongs to another world", grid->label());
    grid_ = grid;
  }
  void drop() noexcept override { grid_.reset(); }

  void prepare(const kernel::Pass& pass) override {
    view_ = pass.system.tasks.empty() ? nullptr : &grid_->refresh_on_cpu(pass.system);
  }
  void* view(std::uint32_t /*task*/) noexcept override { return const_cast<View*>(view_); }
  void finish(const kernel::Pass& pass) override {
    if (view_ != nullptr) grid_->note_finished(pass.system);
  }

  kernel::Operation interpret(const kernel::OperationName& which) const override {
    using kernel::Operation;
    using kernel::RowCall;
    if (which.name == "next")
      return Operation::of([](const RowCall& call) { return call.state<Walk>()->next(); }, sizeof(Walk));
    if (which.name == "current")
      return Operation::of([](const RowCall& call) { return call.state<Walk>()->current(); }, sizeof(Walk));
    const auto within = [](const RowCall& call) {
      new (call.state<Walk>()) Walk(call.view<const View>(), call.argument<glm::vec3>(), call.argument<float>(3));
    };
    return Operation::of(within, sizeof(Walk));
  }

  std::string write(kernel::ShaderWriter& shader, const std::string& type) const override {
    shader.define("grid", GpuGrid::glsl());
    shader.define(type, fmt::format("#define {} ThrongGrid\n", type));
    const std::array addresses{shader.address(), shader.address(), shader.address()};
    const std::string sizes = shader.constant<glm::vec2>();
    const std::string counts = shader.constant<glm::uvec2>();
    return fmt::format("ThrongGrid({0}, {1}, {2}, ThrongCells({3}.x, {3}.y, {4}.x, {4}.y))", addresses[0], addresses[1],
                       addresses[2], sizes, counts);
  }
  std::string invoke(kernel::ShaderWriter& shader, const kernel::Invocation& call) const override {
    const std::string walk = fmt::format("throng_search{}", call.search);
    if (call.name == "next") return fmt::format("{} = uint(throng_next({}));\n", call.results[0], walk);
    if (call.name == "within") {
      shader.loads += fmt::format("    ThrongWalk {};\n", walk);
      return fmt::format("{} = throng_within({}, uintBitsToFloat(uvec3({})), uintBitsToFloat({}));\n", walk, call.self,
                         fmt::join(call.words.first(3), ", "), call.words[3]);
    }
    return fmt::format(
        "{{ Neighbour found; throng_current({}, found); const uvec3 at = floatBitsToUint(found.position);\n"
        "{} = found.entity.index; {} = found.entity.generation; {} = at.x; {} = at.y; {} = at.z; }}\n",
        walk, call.results[0], call.results[1], call.results[2], call.results[3], call.results[4]);
  }

  void arrange(kernel::Recording& recording) override {
    const ecs::System& system = recording.pass().system;
    GpuGrid& built = grid_->refresh_on_gpu(system);
    gpu_view_ = built.view();
    recording.uses.push_back(built.use());
    if (grid_->suits_order_of(system)) recording.run_in_order(built.places(), grid_->gpu_count());
  }
  void bind(kernel::Recording& recording) override {
    const auto& [points, entities, starts, cells] = gpu_view_;
    for (const DeviceAddress address : {points, entities, starts}) recording.put_address(address);
    recording.put(glm::vec2(cells.half_size, cells.inverse_size));
    recording.put(glm::uvec2(cells.bucket_bits, cells.dimensions));
  }

 private:
  const ecs::WorldAccess& world_;
  std::shared_ptr<GridState> grid_;
  const View* view_ = nullptr;
  GpuView gpu_view_;
};

}  // namespace throng::detail::grid

namespace throng::detail::kernel {

std::unique_ptr<Input> make_neighbours_input(Setup& setup) { return std::make_unique<grid::GridInput>(setup); }

}  // namespace throng::detail::kernel
