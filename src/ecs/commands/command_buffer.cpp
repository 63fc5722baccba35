#include "ecs/commands/command_buffer.hpp"

#include <ranges>

#include "core/containers.hpp"
#include "ecs/structure/edges.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t first_block = 1024;
constexpr std::size_t largest_block = std::size_t{1} << 20;
constexpr std::uint32_t provisional_bit = 1u << 31;

}  // namespace

ComponentList CommandBuffer::Command::list() const noexcept {
  return typed != nullptr ? *typed : list_by_id({ids, count});
}

void CommandBuffer::open_block(std::size_t size, std::size_t alignment) {
  do {
    if (blocks_used_ == blocks_.size()) {
      const std::size_t usual = blocks_.empty() ? first_block : std::min(blocks_.back().size * 2, largest_block);
      const std::size_t bytes = std::max(usual, size + alignment);
      blocks_.push_back({std::make_unique_for_overwrite<std::byte[]>(bytes), bytes});
    }
    const Block& block = blocks_[blocks_used_++];
    next_ = block.memory.get();
    room_ = block.size;
  } while (std::align(alignment, size, next_, room_) == nullptr);
}

Entity CommandBuffer::spawn(const ComponentList& list, void* const* values) {
  if (mode == Mode::lasting) storage_.activity.require_own_thread("give a command");
  if (mode != Mode::split) storage_.catch_up("a command to spawn");
  reserve_more(spawned);
  mode == Mode::split ? reserve_more(spawn_groups) : storage_.reserve_entities(1);
  record(Verb::spawn, {}, list, values);
  const Entity entity = mode == Mode::split
                            ? Entity{provisional_bit | static_cast<std::uint32_t>(spawned.size()), serial}
                            : storage_.entities.take();
  mode == Mode::split ? note_provisional(entity) : spawned.push_back(entity);
  return commands.back().entity = entity;
}

void CommandBuffer::note_provisional(Entity entity) noexcept {
  if (spawn_groups.empty() || spawn_groups.back().generation != entity.generation)
    spawn_groups.push_back({entity.generation});
  ++spawn_groups.back().count;
  spawned.emplace_back();
}

/// There must be room. It is filled in place: a temporary would be copied by loads that wait for its narrower stores.
inline void CommandBuffer::push(Verb verb, Entity entity, const ComponentList* typed, const ComponentId* ids,
                                void* const* values, std::size_t count) noexcept {
  Command& command = commands.emplace_back();
  command.entity = entity;
  command.typed = typed;
  command.ids = ids;
  command.values = values;
  command.count = static_cast<std::uint32_t>(count);
  command.verb = verb;
}

inline void CommandBuffer::expect_command() {
  if (mode == Mode::lasting) storage_.activity.require_own_thread("give a command");
  if (commands.size() == commands.capacity()) [[unlikely]] {
    reserve_more(commands);
  }
}

/// Nothing can fail once the first value has been moved from.
inline void* const* CommandBuffer::keep_values(std::span<const ComponentType* const> types, void* const* values) {
  auto* kept = allocate_array<void*>(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) kept[i] = allocate(types[i]->size, types[i]->alignment);
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i]->hooks.move != nullptr) {
      types[i]->hooks.move(kept[i], values[i]);
      has_destructors_ = true;
    } else if (types[i]->size != 0) {
      copy_fresh_value(static_cast<std::byte*>(kept[i]), static_cast<std::byte*>(values[i]), types[i]->size);
    }
  }
  return kept;
}

void CommandBuffer::record(Verb verb, Entity entity, const ComponentList& list, void* const* values) {
  expect_command();
  const std::span<const ComponentType* const> types = list.types;
  ComponentId* ids = nullptr;
  if (mode == Mode::lasting) {
    ids = allocate_array<ComponentId>(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) ids[i] = storage_.intern(*types[i]).id;
  }
  void* const* const kept = values != nullptr ? keep_values(types, values) : nullptr;
  push(verb, entity, mode != Mode::lasting && !types.empty() ? &list : nullptr, ids, kept, types.size());
}

void CommandBuffer::destroy(Entity entity) {
  expect_command();
  push(Verb::destroy, entity, nullptr, nullptr, nullptr, 0);
}

void CommandBuffer::record_bytes(Verb verb, Entity entity, ComponentId component, std::span<const std::byte> value) {
  if (mode == Mode::lasting) storage_.activity.require_own_thread("give a command");
  const ComponentState& known = storage_.registry.at(component);
  if (verb != Verb::remove) known.require_bytes(value.size());
  const void* const data = value.data();
  record_ids(verb, entity, {&component, 1}, {&data, verb != Verb::remove ? 1u : 0u});
}

void CommandBuffer::record_ids(Verb verb, Entity entity, std::span<const ComponentId> ids,
                               std::span<const void* const> values) {
  auto* kept_ids = allocate_array<ComponentId>(ids.size());
  std::ranges::copy(ids, kept_ids);
  auto* kept = verb != Verb::remove ? allocate_array<void*>(values.size()) : nullptr;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const ComponentState& component = storage_.registry[number_of(ids[i])];
    kept[i] = allocate(component.size, component.alignment);
    if (component.size != 0)
      copy_value(static_cast<std::byte*>(kept[i]), static_cast<const std::byte*>(values[i]), component.size);
  }
  reserve_more(commands);
  if (verb == Verb::spawn) {
    reserve_more(spawned);
    reserve_more(spawn_groups);
    note_provisional(entity);
  }
  push(verb, entity, nullptr, kept_ids, kept, ids.size());
}

void CommandBuffer::clear() noexcept {
  for (const Command& command : std::span(commands).first(has_destructors_ ? commands.size() : 0)) {
    for (std::size_t i = 0; command.values != nullptr && i < command.count; ++i) {
      const Hooks& hooks = command.typed != nullptr ? command.typed->types[i]->hooks
                                                    : storage_.registry[number_of(command.ids[i])].hooks;
      if (hooks.destroy != nullptr) hooks.destroy(command.values[i]);
    }
  }
  commands.clear();
  spawned.clear();
  spawn_groups.clear();
  stores_entities_since = never;
  blocks_used_ = room_ = 0;
  next_ = nullptr;
  has_destructors_ = false;
}

void CommandBuffer::drop() noexcept {
  for (const Entity entity : std::views::reverse(spawned)) {
    if (!entity) continue;
    storage_.entities.release(entity.index);
    storage_.mark_slot(entity.index);
  }
  clear();
}

}  // namespace throng::detail::ecs

namespace throng {

void AnyCommands::destroy(Entity entity) const { buffer_->destroy(entity); }

void AnyCommands::add_bytes(Entity entity, ComponentId component, std::span<const std::byte> value) const {
  buffer_->record_bytes(Verb::add, entity, component, value);
}

void AnyCommands::set_bytes(Entity entity, ComponentId component, std::span<const std::byte> value) const {
  buffer_->record_bytes(Verb::set, entity, component, value);
}

void AnyCommands::remove(Entity entity, ComponentId component) const {
  buffer_->record_bytes(Verb::remove, entity, component, {});
}

Entity AnyCommands::record_spawn(const detail::ecs::ComponentList& list, void* const* values) const {
  return buffer_->spawn(list, values);
}

void AnyCommands::record(Verb verb, Entity entity, const detail::ecs::ComponentList& list, void* const* values) const {
  buffer_->record(verb, entity, list, values);
}

}  // namespace throng
