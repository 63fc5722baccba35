#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ecs/storage/storage.hpp"

namespace throng::detail::ecs {

/// Later than any value of the world's clock.
constexpr std::uint64_t never = UINT64_MAX;

/// A provisional entity's index is its position among those of its generation, under the top bit.
constexpr std::uint32_t provisional_position(Entity provisional) noexcept { return provisional.index << 1 >> 1; }

/// Records the commands of one task, in the order they were given, and owns their values until a sync point.
/// `AnyCommands` is a view of one. It keeps its memory when cleared.
class CommandBuffer {
 public:
  /// One recorded call. It names its components by type or by id.
  struct Command {
    Entity entity;
    /// A parallel task cannot register types, so it leaves that to the sync point and points to its list. Any other
    /// buffer keeps ids, and so nothing that goes with a shared library.
    const ComponentList* typed = nullptr;
    const ComponentId* ids = nullptr;
    void* const* values = nullptr;
    std::uint32_t count = 0;
    Verb verb = Verb::destroy;

    [[nodiscard]] ComponentList list() const noexcept;
    /// Whether it does the same to the same components.
    [[nodiscard]] bool is_like(const Command& other) const noexcept {
      if (verb != other.verb || typed != other.typed || count != other.count) return false;
      for (std::uint32_t i = 0; typed == nullptr && i < count; ++i) {
        if (ids[i] != other.ids[i]) return false;
      }
      return true;
    }
  };

  /// Spawns that follow each other, and whose provisional entities share a generation.
  struct SpawnGroup {
    std::uint32_t generation = 0;
    std::uint32_t count = 0;
  };

  /// What a buffer's commands may do as they are given.
  enum class Mode {
    split,   ///< One of several tasks: nothing, so spawned entities are provisional.
    alone,   ///< A system on its own: take ids.
    lasting  ///< Also register types, since these commands may wait for a sync point.
  };

  explicit CommandBuffer(Storage& storage) noexcept : storage_(storage) {}
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;
  ~CommandBuffer() { clear(); }

  Entity spawn(const ComponentList& list, void* const* values);
  /// Moves from the values, of which there are none for `remove`.
  void record(Verb verb, Entity entity, const ComponentList& list, void* const* values);
  void destroy(Entity entity);
  void record_bytes(Verb verb, Entity entity, ComponentId component, std::span<const std::byte> value);
  /// For described components and tags. A spawn needs a split buffer, and has the provisional entity that its kernel
  /// saw.
  void record_ids(Verb verb, Entity entity, std::span<const ComponentId> ids, std::span<const void* const> values);

  /// For commands that have been applied.
  void clear() noexcept;
  /// For commands that will not be: also frees the ids that they took.
  void drop() noexcept;

  std::vector<Command> commands;
  /// The entities to be spawned. Those of a split buffer are null until the sync point.
  std::vector<Entity> spawned;
  std::vector<SpawnGroup> spawn_groups;  ///< Of a split buffer.
  /// The world's clock as its system ran, if that writes components that can hold an entity.
  std::uint64_t stores_entities_since = never;
  Mode mode = Mode::lasting;
  std::uint32_t serial = 0;  ///< The generation of its provisional entities.
  std::uint64_t order = 0;   ///< Its system's place in the order of application.
  std::size_t number = 0;    ///< Among the open buffers, which orders those of one system.
  std::string label = "a command";

 private:
  struct Block {
    std::unique_ptr<std::byte[]> memory;
    std::size_t size = 0;
  };

  void expect_command();
  void push(Verb verb, Entity entity, const ComponentList* typed, const ComponentId* ids, void* const* values,
            std::size_t count) noexcept;
  void* const* keep_values(std::span<const ComponentType* const> types, void* const* values);
  /// There must be room in `spawned` and `spawn_groups`.
  void note_provisional(Entity entity) noexcept;
  void* allocate(std::size_t size, std::size_t alignment) {
    if (std::align(alignment, size, next_, room_) == nullptr) [[unlikely]] {
      open_block(size, alignment);
    }
    room_ -= size;
    return std::exchange(next_, static_cast<std::byte*>(next_) + size);
  }
  /// Goes on to a block that has the room, and aligns `next_` in it.
  void open_block(std::size_t size, std::size_t alignment);
  template <class T>
  T* allocate_array(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }

  Storage& storage_;
  std::vector<Block> blocks_;
  std::size_t blocks_used_ = 0;
  void* next_ = nullptr;  // In the last of those.
  std::size_t room_ = 0;
  bool has_destructors_ = false;
};

}  // namespace throng::detail::ecs
