#pragma once

#include <memory>
#include <string>
#include <vector>

#include "throng/ecs/any_changes.hpp"

#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

struct Finalizer {
  std::string name;
  std::string label;
  std::vector<ComponentState*> watched;
  Closure<AnyChanges> body;

  /// One way to change, with a bit for each watched component.
  struct Kind {
    bool destroyed = false;
    std::uint64_t removed = 0;
    std::uint64_t added = 0;
    std::uint64_t changed = 0;
    friend auto operator<=>(const Kind&, const Kind&) = default;
  };
  struct Entry {
    Kind kind;
    Entity entity;
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };
  // For the current round, side by side.
  std::vector<Entry> entries;
  std::vector<Entity> entities;
  std::size_t buffer = 0;
};

struct ChangeGroup {
  WorldState& world;
  const Finalizer& finalizer;
  Finalizer::Kind kind;
  std::span<const Entity> entities;
};

/// Keeps a world's finalizers, and the journals of the components that they watch.
class Finalizers {
 public:
  explicit Finalizers(WorldState& world) noexcept : world_(world) {}

  void add(std::string_view name, std::span<const ComponentId> watched, Closure<AnyChanges> body);
  void remove(std::string_view name);
  void forget(const Library& library) noexcept;

  [[nodiscard]] bool watching() const noexcept { return !watched_.empty(); }
  [[nodiscard]] bool pending() const noexcept { return !pending_component().empty(); }
  /// The name of a component with changes to report; empty if there is none.
  [[nodiscard]] std::string_view pending_component() const noexcept;
  /// One round. What finalizers change is left for the next.
  void run(FirstFailure& failure);
  void drop_pending() noexcept;

 private:
  [[nodiscard]] std::vector<Finalizer>::iterator find(std::string_view name);
  void close_unwatched_journals() noexcept;
  void gather(Finalizer& finalizer);
  void deliver(const Finalizer& finalizer);

  WorldState& world_;
  std::vector<Finalizer> finalizers_;
  ComponentSet watched_;
};

}  // namespace throng::detail::ecs
