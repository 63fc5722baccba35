#pragma once

#include "core/memory/page_arena.hpp"
#include "ecs/extension/world_access.hpp"
#include "ecs/stepping/ticker.hpp"
#include "ecs/structure/direct_changes.hpp"

namespace throng::detail::ecs {

/// Owns the parts of one world and gives each the others that it needs. It has no logic of its own but telling them of
/// an unloaded library. Each part uses only earlier ones, and is destroyed before them. Systems and extensions also use
/// `access`, but never from their destructors.
struct WorldState final : LibraryUser {
  /// `context` may be null.
  WorldState(Context* context, std::shared_ptr<Executor> workers);
  ~WorldState() override;

  void forget(Library& library) noexcept override;

  Activity activity;
  Timeline timeline;
  std::shared_ptr<Executor> executor;
  PageArena arena;
  Registry registry{*this};
  Storage storage{registry, activity, arena};
  std::unique_ptr<Coherence> coherence;  ///< Null without a context.
  MoveRun move_run{coherence.get()};
  DirectChanges changes{storage, coherence.get(), move_run};
  Destroyer destroyer{storage, coherence.get(), *executor};
  IndexList indexes{storage, coherence.get(), *executor};
  CommandQueue commands{storage};
  OutputQueue outputs{coherence.get(), timeline, commands};
  CommandApplier applier{storage, coherence.get(), *executor, destroyer, commands, outputs};
  Finalizers finalizers{storage, commands, outputs};
  Attachments attachments{coherence.get(), timeline};
  std::vector<WorldAccess::Extension> extensions;
  Scheduler scheduler{storage, coherence.get(), *executor, timeline, indexes, commands, outputs, applier, finalizers};
  Ticker ticker{storage, coherence.get(), timeline, outputs, scheduler};
  WorldAccess access{storage, coherence.get(), *executor, timeline,  attachments,
                     indexes, commands,        outputs,   scheduler, extensions};
  std::vector<std::byte> bytes;  ///< Scratch for a value that a call was given.
};

// As `AnyWorld::save`, `hash` and `load`. A load's errors call the snapshot `origin`.

[[nodiscard]] std::vector<std::byte> save_world(WorldState& world);
[[nodiscard]] std::uint64_t hash_world(WorldState& world);
void load_world(WorldState& world, std::span<const std::byte> snapshot, std::string_view origin,
                const LoadOptions& options);

}  // namespace throng::detail::ecs
