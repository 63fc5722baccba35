#pragma once

// The application's own draws over a world's columns, with an instance for each entity. docs/interop.md is the guide.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "throng/ecs/any_world.hpp"
#include "throng/ecs/parameters.hpp"
#include "throng/gpu/use.hpp"

namespace throng {

/// What a render system's shaders can read. It belongs to no world, so a build can generate its GLSL.
struct RenderQuery {
  std::string name{};  ///< Starts the name of each accessor.
  /// Entities must have these. `schema_of<Entity>()` gives the entity itself.
  std::vector<Schema> components{};
  std::vector<Schema> optional{};
  std::vector<std::string> optional_tags{};
};

namespace detail::kernel {

class RenderState;

template <class T>
Schema render_schema() {
  static_assert(sizeof(T) % 4 == 0,
                "a shader reads whole 32-bit words; declare this component a struct that is alignas(4)");
  return schema_of<T>();
}

template <class T>
void add_render_term(RenderQuery& query, std::type_identity<T> /*term*/) {
  static_assert(Described<T>,
                "a shader reads types that have THRONG_FIELDS; Has and Without go in the system's filter");
  query.components.push_back(render_schema<T>());
}

template <class T>
void add_render_term(RenderQuery& query, std::type_identity<Optional<T>> /*term*/) {
  static_assert(Described<T> || ecs::is_tag<T>, "a render system's Optional is of a tag or a type with THRONG_FIELDS");
  if constexpr (Described<T>) {
    query.optional.push_back(render_schema<T>());
  } else {
    query.optional_tags.emplace_back(ecs::type_of<T>.name);
  }
}

}  // namespace detail::kernel

/// Each term is a component, `Entity`, or an `Optional` component or tag.
template <class... Terms>
[[nodiscard]] RenderQuery render_query(std::string name) {
  RenderQuery query;
  query.name = std::move(name);
  (detail::kernel::add_render_term(query, std::type_identity<Terms>{}), ...);
  return query;
}

/// Options for `render_glsl`.
struct RenderGlslOptions {
  /// Whether a batch of another query, as after a change that the shader missed, becomes an error. That takes a store,
  /// which costs a fragment shader its early depth test. Without it, a stage that draws finds no instances instead.
  bool report = true;
};

/// The query's types and accessors, for any shader stage. `address` is a GLSL expression for `RenderBatch::address`, as
/// a `uvec2`, such as a push constant declared before this text.
[[nodiscard]] std::string render_glsl(const RenderQuery& query, std::string_view address,
                                      const RenderGlslOptions& options = {});

/// All that one draw needs. Record the draw, or hand `uses` over, before the world next changes.
struct RenderBatch {
  std::uint32_t count = 0;  ///< Instances, in the order that systems visit their entities.
  DeviceAddress address = 0;
  /// For `vulkan_commands`, `vulkan_hand_over` or a `Dispatch`. Valid until the next `prepare`.
  std::span<const Use> uses{};
};

/// Lets shaders read the columns of a query where they are, on the GPU, with no copy. The world must have a context,
/// and outlive this.
class RenderSystem {
 public:
  RenderSystem(AnyWorld& world, const RenderQuery& query, const Filter& filter = {});
  RenderSystem(RenderSystem&&) noexcept;
  RenderSystem& operator=(RenderSystem&&) noexcept;
  ~RenderSystem();

  /// Finds the entities that match now. Commands issued with the batch see every write and kernel before them, and none
  /// after. It reads nothing back. Call it between steps, or in a system that takes `World&`.
  [[nodiscard]] RenderBatch prepare();

 private:
  std::unique_ptr<detail::kernel::RenderState> state_;
};

}  // namespace throng
