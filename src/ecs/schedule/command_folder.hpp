#pragma once

#include <span>
#include <vector>

#include "ecs/commands/provisionals.hpp"
#include "ecs/common/first_failure.hpp"

namespace throng::detail::ecs {

/// Combines all of a sync point's commands for each entity into one move, without touching a row.
class CommandFolder {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// Where moves lead. Most entities have one command, along a plain edge; those that follow each other share a route.
  /// Any other has a route of its own, with no edge and a list of values.
  struct Route {
    Archetype* from = nullptr;  ///< Null for a spawn.
    Archetype* to = nullptr;
    const CommandBuffer* buffer = nullptr;  ///< Of the latest command.
    const Edge* edge = nullptr;
    std::uint32_t first_value = none;
    std::uint32_t count = 0;  ///< Of its moves, which may be none.
  };
  /// The net effect of the commands for one entity.
  struct Move {
    Entity entity;
    std::uint32_t place = nowhere;  ///< Before the sync point.
    std::uint32_t route = none;
    void* const* values = nullptr;  ///< Those of its command, if the route has an edge.
  };
  /// The entities that are to be destroyed, some perhaps twice, and the buffer that asked for each.
  struct Destroys {
    void clear() noexcept {
      entities.clear();
      by.clear();
    }

    std::vector<Entity> entities;
    std::vector<const CommandBuffer*> by;
  };

  CommandFolder(Storage& storage, const Provisionals& provisionals) noexcept
      : storage_(storage), provisionals_(provisionals) {}

  /// The buffers are in order, and their spawns have ids. A command that is refused is left out and noted. Links
  /// change at once, since each check for a cycle depends on those before it.
  void fold(std::span<CommandBuffer* const> buffers, FirstFailure& failure);
  /// For moves that have been made. `doomed` stays.
  void clear() noexcept;
  /// For moves that will not be: also puts the links back, and clears `doomed`.
  void undo() noexcept;

  /// The spawns come first, in the order of their commands.
  [[nodiscard]] std::span<const Move> moves() const noexcept { return moves_; }
  [[nodiscard]] std::span<const Route> routes() const noexcept { return routes_; }
  [[nodiscard]] const Route& route_of(const Move& move) const noexcept { return routes_[move.route]; }
  /// For an entity that has one.
  [[nodiscard]] const Move& move_of(Entity entity) const noexcept { return moves_[number_of_move(entity)]; }
  /// Calls `visit(value)` for each of the route's list, which includes those that were given and then removed.
  template <class Visit>
  void for_each_value(const Route& route, Visit&& visit) const {
    for (std::uint32_t at = route.first_value; at != none; at = values_[at].next) visit(values_[at].value);
  }

  Destroys doomed;

 private:
  using Command = CommandBuffer::Command;

  /// One of a route's values, in a linked list.
  struct ListedValue {
    Value value;
    std::uint32_t next = none;
  };
  /// Where a holder was linked before the fold.
  struct Undo {
    Links* links = nullptr;
    Links::Position position;
  };

  /// It is not below the number of moves if the entity's index has none.
  [[nodiscard]] std::uint32_t number_of_move(Entity entity) const noexcept {
    return serial_by_index_[entity.index] - first_serial_;
  }
  [[nodiscard]] bool will_live(Entity entity) const noexcept;
  Move& start_move(Entity entity, std::uint32_t place);
  void start_spawns(std::span<CommandBuffer* const> buffers);
  void fold_buffer(const CommandBuffer& buffer, std::size_t& spawns, FirstFailure& failure);
  void fold_change(const CommandBuffer& buffer, const Command& command, Entity entity);
  void fold_into(Move& move, const CommandBuffer& buffer, const Command& command);
  const Edge& edge_of(Archetype& from, const Command& command);
  [[nodiscard]] Archetype* archetype_at(std::uint32_t place) const noexcept;
  void share_route(Move& move, const CommandBuffer& buffer, const Command& command, Archetype* from, const Edge& edge);
  Route& own_route(Move& move, const CommandBuffer& buffer);
  void fold_listed(Move& move, const CommandBuffer& buffer, const Command& command);

  Value& value_of(Route& route, ComponentState& component);
  void check_values(Entity entity, const Route& route, const Edge& edge, void* const* values);
  void follow(Route& route, const Edge& edge);
  void fold_values(Entity entity, Route& route, const Edge& edge, void* const* values);
  void fold_removal(Entity entity, Route& route, const Edge& edge);
  void link(const ComponentState& reference, Entity holder, Entity target);
  void doom(Entity entity, const CommandBuffer& buffer);

  Storage& storage_;
  const Provisionals& provisionals_;
  /// The edge that a command last took, since the next is most often like it.
  struct {
    const Archetype* from = nullptr;
    const Command* command = nullptr;
    const Edge* edge = nullptr;
  } latest_;
  std::uint32_t shared_ = none;  // The route that was last shared.
  std::vector<Move> moves_;
  std::vector<Route> routes_;
  std::vector<ListedValue> values_;
  std::vector<Undo> undo_;
  /// The serial of each entity index's latest move. Serials run on across sync points, so nothing needs resetting.
  std::vector<std::uint32_t> serial_by_index_;
  std::uint32_t first_serial_ = 1;
};

}  // namespace throng::detail::ecs
