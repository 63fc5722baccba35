#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "throng/core/executor.hpp"
#include "throng/ecs/coherence.hpp"

#include "ecs/device/component_source.hpp"
#include "ecs/device/device_rows.hpp"
#include "ecs/device/prefetcher.hpp"
#include "ecs/device/wait_log.hpp"
#include "mirror/transfers.hpp"

namespace throng::detail::ecs {

/// Keeps a world's values right on both processors: it gives columns their device memory, and tracks where the device
/// has newer values than the CPU. Only a world with a context has one.
///
/// In the live rows of an attached column, a marked word is newest on the CPU. Any other word is right on the device,
/// and on the CPU too unless its cell is `ahead`. For a type with narrow numbers, the same holds of each byte.
///
/// A dispatch takes its `use`s anew each time and reserves with `Storage::expect_writes`. Once it is recorded, it calls
/// `wrote`.
class Coherence final : public Recipient {
  std::shared_ptr<Context> context_;  // First, so that it is destroyed last.

 public:
  Coherence(Storage& stored, Executor& workers, Context& context);
  Coherence(const Coherence&) = delete;
  Coherence& operator=(const Coherence&) = delete;
  ~Coherence() override;

  [[nodiscard]] Context& context() const noexcept { return *context_; }

  /// Attaches the column if need be. Column zero has the entities. Throws if the device was lost.
  Use use(Archetype& archetype, std::uint32_t column, Access access) {
    if (!archetype.columns[column].attached()) [[unlikely]] {
      attach(archetype, column);
    }
    return archetype.columns[column].use(access);
  }
  /// Of the chunk's first row, in an attached column.
  [[nodiscard]] DeviceAddress address(const Chunk& chunk, std::uint32_t column) const noexcept {
    return chunk.archetype->columns[column].address(chunk.page);
  }
  /// Rises whenever an address or a chunk's number may have changed, other than with the world's revision.
  [[nodiscard]] std::uint64_t layout() const noexcept { return layout_; }

  void wrote(Chunk& chunk, std::uint32_t column, std::uint64_t tick) noexcept {
    chunk.cells[column].written = tick;
    set_ahead(chunk, column);
    if (Journal* journal = chunk.archetype->columns[column].component().journal.get()) [[unlikely]] {
      for (const Entity entity : chunk.live_entities()) journal->note_written(entity);
    }
  }

  /// For a resource that is set. With write access it is ahead from now on, which is harmless if no dispatch follows.
  Use use_resource(ComponentState& component, Access access);
  [[nodiscard]] DeviceAddress resource_address(const ComponentState& component) const noexcept;

  /// The entity table, for slots.glsl. The address is valid from the first use until `layout` rises.
  Use use_slots();
  [[nodiscard]] DeviceAddress slots_address() const noexcept;

  /// Counts a wait that is not for a column, or throws in strict mode.
  void count_wait(std::string_view who, std::string_view what, std::uint64_t bytes);

  [[nodiscard]] bool any_ahead() const noexcept { return pages_ahead_ != 0; }
  /// The device has values for the page that the CPU lacks.
  void set_ahead(Chunk& chunk, std::uint32_t column) noexcept {
    chunk.cells[column].prefetch = 0;
    if (!chunk.cells[column].ahead) fall_behind(ColumnSlice::of(chunk, column));
  }
  /// The CPU has all the values of a page that was ahead, or all that it will get.
  void catch_up(const ColumnSlice& slice) noexcept;

  /// Makes room for rows to leave `from` for `to`, which is null if they are destroyed. Where one may be ahead, the
  /// column that it goes to is attached.
  void expect_moves(const Archetype& from, Archetype* to, std::size_t count);
  /// Throws unless the budget has room for all that the archetype needs to hold `count` rows.
  void require_budget(const Archetype& archetype, std::size_t count);
  /// To be called before chunks are trimmed, a resource is removed, and the storage is replaced.
  void forget_empty_chunks() noexcept;
  void forget_resource(ResourceValue& resource) noexcept;
  void forget_storage() noexcept;

  /// Gives up on the device if it has failed. Returns whether it has, now or before.
  bool notice_loss() noexcept;
  /// Detaches everything. The CPU's copies stand, and are marked as lost where they are not the newest.
  void give_up() noexcept;
  void receive() noexcept override;

  [[nodiscard]] ComponentSource& source(ComponentState& component, const Filter& filter);
  /// Whether a `Reader` may have requests for one of the archetype's components.
  [[nodiscard]] bool is_requested(const Archetype& archetype) const noexcept;

  Storage& storage;
  Executor& executor;
  Transfers& transfers;
  WorldStatistics statistics;
  WaitLog waits{statistics};
  Prefetcher prefetcher{*this};
  DeviceRows rows{*this};
  std::vector<ColumnSlice> wanted;  ///< By the one `Fetch` that exists.

 private:
  void attach(Archetype& archetype, std::uint32_t column);
  void attach(Column& column, std::uint32_t count);
  void require_device();
  void fall_behind(const ColumnSlice& slice) noexcept;

  std::uint64_t layout_ = 1;
  std::size_t pages_ahead_ = 0;  // Resources too.
  Demand moves_;
  bool gave_up_ = false;
  std::vector<std::unique_ptr<ComponentSource>> sources_;
};

}  // namespace throng::detail::ecs
