// A grid's handle, and its part as a kernel's parameter.
#include "throng/kernel/grid.hpp"

#include <array>
#include <new>
#include <vector>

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

std::vector<detail::ecs::ComponentState*> components_carried(detail::ecs::WorldAccess& world,
                                                             std::span<const detail::ecs::Term> terms) {
  std::vector<detail::ecs::ComponentState*> components;
  components.reserve(terms.size());
  for (const detail::ecs::Term& term : terms) components.push_back(world.component_of(term));
  return components;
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
  if (!state_->has_world())
    detail::fail(ErrorCode::stale_handle, "the world of {} has ended or been reset; make a new grid", state_->label());
  return state_;
}

const Schema& AnyGrid::key() const { return state()->key(); }

const detail::grid::View& AnyGrid::refreshed_view(std::span<const detail::ecs::Term> carried) const {
  return state()->index_carrying(components_carried(state()->world(), carried)).refresh_for_caller();
}

}  // namespace throng

namespace throng::detail::grid {

/// Gives a kernel its `Neighbours` parameter: brings the grid up to date on the side that the kernel runs on, and binds
/// it.
class GridInput final : public kernel::Input {
 public:
  explicit GridInput(const kernel::Setup& setup)
      : world_(setup.world), carried_(components_carried(setup.world, setup.parameter.carried)) {}

  void take(const void* argument) override {
    const std::shared_ptr<GridState>& grid = static_cast<const AnyGrid*>(argument)->state();
    if (&grid->world() != &world_) fail(ErrorCode::invalid_argument, "{} belongs to another world", grid->label());
    index_ = {grid, &grid->index_carrying(carried_)};
  }
  void drop() noexcept override { index_.reset(); }

  void prepare(const kernel::Pass& pass) override {
    view_ = pass.system.tasks.empty() ? nullptr : &index_->refresh_on_cpu(pass.system);
  }
  void* view(std::uint32_t /*task*/) noexcept override { return const_cast<View*>(view_); }
  void finish(const kernel::Pass& pass) override {
    if (view_ != nullptr) index_->note_finished(pass.system);
  }

  kernel::Operation interpret(const kernel::OperationName& which) const override {
    using kernel::Operation;
    using kernel::RowCall;
    if (which.name == "next")
      return Operation::of([](const RowCall& call) { return call.state<Walk>()->next(); }, sizeof(Walk));
    if (which.name == "current")
      return Operation::of([](const RowCall& call) { return call.state<Walk>()->current(); }, sizeof(Walk));
    if (which.name == "slot") {
      const auto slot = [](const RowCall& call) {
        return &call.state<Walk>()->slot<std::byte>(call.argument<std::uint32_t>());
      };
      return Operation::of(slot, sizeof(Walk));
    }
    const auto within = [](const RowCall& call) {
      new (call.state<Walk>()) Walk(call.view<const View>(), call.argument<glm::vec3>(), call.argument<float>(3));
    };
    return Operation::of(within, sizeof(Walk));
  }

  std::string write(kernel::ShaderWriter& shader, const std::string& type) const override {
    if (shader.is_raw() && !carried_.empty()) {
      fail(ErrorCode::invalid_argument,
           "raw GLSL cannot have its neighbours carry {0}; take Lookup<{0}> or Before<{0}>", carried_[0]->name);
    }
    shader.define("grid", GpuGrid::glsl());
    shader.define(type, fmt::format("#define {} ThrongGrid\n", type));
    const std::array addresses{shader.address(), shader.address(), shader.address(),
                               carried_.empty() ? "uvec2(0)" : shader.address()};
    return fmt::format("ThrongGrid({})", fmt::join(addresses, ", "));
  }
  std::string invoke(kernel::ShaderWriter& shader, const kernel::Invocation& call) const override {
    const std::string walk = fmt::format("throng_search{}", call.search);
    if (call.name == "next") return fmt::format("{} = uint(throng_next({}));\n", call.results[0], walk);
    if (call.name == "slot") {
      return fmt::format("{} = throng_walk_slot({}, {}u, {});\n", call.results[0], walk,
                         CarriedLayout::of(carried_, &ecs::ComponentState::size).stride, call.words[0]);
    }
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
    GpuGrid& built = index_->refresh_on_gpu(system);
    gpu_view_ = built.view();
    recording.uses.push_back(built.use());
    if (index_->suits_order_of(system, recording.depends_on_order()))
      recording.run_in_order(built.places(), built.most_rows());
  }
  void bind(kernel::Recording& recording) override {
    const auto& [points, entities, table, values] = gpu_view_;
    for (const DeviceAddress address : {points, entities, table}) recording.put_address(address);
    if (!carried_.empty()) recording.put_address(values);
  }

 private:
  const ecs::WorldAccess& world_;
  std::vector<ecs::ComponentState*> carried_;
  std::shared_ptr<GridIndex> index_;  // It keeps the whole grid alive.
  const View* view_ = nullptr;
  GpuView gpu_view_;
};

}  // namespace throng::detail::grid

namespace throng::detail::kernel {

std::unique_ptr<Input> make_neighbours_input(Setup& setup) { return std::make_unique<grid::GridInput>(setup); }

}  // namespace throng::detail::kernel
