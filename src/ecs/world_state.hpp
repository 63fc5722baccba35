#pragma once

#include <exception>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "throng/core/executor.hpp"
#include "throng/ecs/system.hpp"

#include "core/memory/page_arena.hpp"
#include "ecs/storage.hpp"

namespace throng::detail::ecs {

class Attachments;
class Coherence;
class Destroyer;
class Finalizers;
class CommandQueue;
class OutputQueue;
class Scheduler;

/// "entity 12:3": its index and generation.
[[nodiscard]] std::string entity_text(Entity entity);

/// Counts a scope in one of a world's depths.
class Within {
 public:
  explicit Within(std::uint32_t& depth) noexcept : depth_(depth) { ++depth_; }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() { --depth_; }

 private:
  std::uint32_t& depth_;
};

/// Names, for a scope, the code that is answerable for waits.
class Calling {
 public:
  Calling(std::string_view& caller, std::string_view label) noexcept : caller_(caller), outer_(caller) {
    caller_ = label;
  }
  Calling(const Calling&) = delete;
  Calling& operator=(const Calling&) = delete;
  ~Calling() { caller_ = outer_; }

 private:
  std::string_view& caller_;
  std::string_view outer_;
};

/// The first failure in work that goes on regardless. A later `DeviceFault` is added to it, as that is thrown only
/// once.
class FirstFailure {
 public:
  /// Notes what the user's code called `label` threw, as an `Error` with the original nested in it.
  void blame(std::string_view label, const std::exception_ptr& thrown) noexcept;
  void note(const std::exception_ptr& thrown) noexcept;
  void note(const FirstFailure& later) noexcept {
    if (later) note(later.failure_);
  }
  explicit operator bool() const noexcept { return static_cast<bool>(failure_); }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

/// Everything in a world. Members are in an order in which each needs only earlier ones as it is destroyed.
struct WorldState : Locator {
  explicit WorldState(std::shared_ptr<Executor> chosen);
  WorldState(const WorldState&) = delete;
  WorldState& operator=(const WorldState&) = delete;
  ~WorldState();

  /// The type's component, registered if this is its first use.
  ComponentState& intern(const ComponentType& type) {
    ComponentState* known_type = registry.find_known(type);
    return known_type != nullptr ? *known_type : define(type);
  }
  /// Null if the world has no component of that name. Safe inside systems.
  ComponentState* find(const ComponentType& type);
  /// Throws for ids that are not this world's.
  void check(const Filter& filter) const;
  /// The number of one of this world's indexes. Throws for another world's, or one that was removed.
  [[nodiscard]] std::uint32_t number_of_index(const AnyIndex& index) const;
  [[nodiscard]] IndexCore& index_at(std::uint32_t number) const;

  /// Throws for an entity that is not alive. `action` completes "cannot".
  [[nodiscard]] RowAt locate(Entity entity, std::string_view action) const {
    const std::uint32_t place = place_of(entity);
    if (place == nowhere) [[unlikely]] {
      raise_stale(entity, action);
    }
    return storage->at(place);
  }
  [[noreturn]] void raise_stale(Entity entity, std::string_view action) const;

  // What is allowed when. Each refuses all that the ones before it refuse, and `action` completes "cannot".
  void require_own_thread(std::string_view action) const;
  void require_no_iteration(std::string_view action) const {
    if (iterating != 0) [[unlikely]] {
      raise_iterating(action);
    }
  }
  void require_idle(std::string_view action) const;

  /// Starts an operation whose needs are added up in `Demand`s.
  void begin_plan() noexcept { ++plan; }
  /// For when a component has gained or lost a role.
  void reconsider() noexcept;

  /// To be called before the world keeps a pointer into the library, which may be null.
  void depend_on(Library* library);
  /// Lets go of all of the library's code, which is about to be unloaded.
  void forget(Library& library) noexcept;

  std::uint32_t iterating = 0;  ///< Rows must stay where they are.
  std::uint32_t parallel = 0;   ///< Other threads may be reading the world.
  std::uint32_t running = 0;    ///< User code has been called, and has not returned.
  /// Direct writes are stamped with this. A system's run takes its value, and moves it on.
  std::uint64_t clock = 1;
  std::uint64_t revision = 1;  ///< Rises with every structural change.
  std::uint64_t loads = 0;     ///< Of snapshots, each of which can set the clock and all stamps back.
  std::uint64_t plan = 0;
  std::uint64_t tick = 0;  ///< Steps of the default schedule.
  std::uint64_t seed = 0;
  /// How often the system or kernel of each name has drawn random numbers in this tick. Zero is the same as no entry.
  std::map<std::string, std::uint64_t, std::less<>> random_runs;
  std::string_view caller;  ///< The label of the system or finalizer that has this thread, if any.
  MoveRun move_run;

  AnyWorld* owner = nullptr;
  std::shared_ptr<Executor> executor;
  std::vector<Library*> libraries;
  PageArena arena;
  Registry registry;
  std::unique_ptr<Storage> storage;
  std::unique_ptr<Coherence> coherence;             ///< Null without a context.
  std::vector<ComponentState*> references;          ///< By name.
  std::vector<std::unique_ptr<IndexCore>> indexes;  ///< By number; null once removed.
  std::vector<std::unique_ptr<Rule>> rules;         ///< Each after those that derive its inputs.
  std::vector<Value> values;                        ///< Scratch for one change, as are the bytes.
  std::vector<std::byte> bytes;
  std::unique_ptr<Destroyer> destroyer;
  std::unique_ptr<CommandQueue> commands;
  std::unique_ptr<Finalizers> finalizers;
  std::unique_ptr<OutputQueue> outputs;
  std::unique_ptr<Attachments> attachments;
  /// What the layers above keep for each library, and let go of with it. They are never called.
  std::vector<Closure<WorldState>> extensions;
  std::unique_ptr<Scheduler> scheduler;

 private:
  ComponentState& define(const ComponentType& type);
  [[noreturn]] void raise_iterating(std::string_view action) const;
};

}  // namespace throng::detail::ecs
