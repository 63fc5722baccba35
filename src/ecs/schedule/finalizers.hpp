#pragma once

#include <string>
#include <vector>

#include "throng/ecs/any_changes.hpp"

#include "ecs/output/output_queue.hpp"

namespace throng::detail::ecs {

/// A user's callback for changes to the components that it watches, with the changes of the present round.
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

/// What an `AnyChanges` shows: the entities that changed in one way, for one call of a finalizer.
struct ChangeGroup {
  Storage& storage;
  CommandBuffer& commands;
  const Finalizer& finalizer;
  Finalizer::Kind kind;
  std::span<const Entity> entities;
};

/// Owns a world's finalizers and calls them at sync points. It keeps a `Journal` open on each component that any of
/// them watches.
class Finalizers {
 public:
  Finalizers(Storage& storage, CommandQueue& commands, OutputQueue& outputs) noexcept
      : storage_(storage), commands_(commands), outputs_(outputs) {}

  void add(std::string_view name, std::span<const ComponentId> watched, Closure<AnyChanges> body);
  void remove(std::string_view name);
  void forget(const Library& library) noexcept;

  [[nodiscard]] bool pending() const noexcept { return !pending_component().empty(); }
  /// The name of a component with changes to report; empty if there is none.
  [[nodiscard]] std::string_view pending_component() const noexcept;
  /// One round. What finalizers change is left for the next.
  void run(FirstFailure& failure);
  void drop_pending() noexcept;

 private:
  void close_unwatched_journals() noexcept;
  void gather(Finalizer& finalizer);
  void deliver(const Finalizer& finalizer);

  Storage& storage_;
  CommandQueue& commands_;
  OutputQueue& outputs_;
  std::vector<Finalizer> finalizers_;
};

}  // namespace throng::detail::ecs
