#pragma once

#include <functional>

#include "kernel/flatten/objects.hpp"

namespace throng::detail::ir::flat {

/// Follows control flow through a kernel, and keeps the `State` at the point that it has reached. Where paths join, a
/// cell that differs between them becomes a variable, which each path assigns.
///
/// It writes `block`s, and `exit`s to any depth with their assignments in a region of their own. `tidy` removes those.
class Flow {
 public:
  /// An open block or loop, by its depth.
  using Label = std::size_t;
  using Body = std::function<void(Label)>;
  using Arm = std::function<void()>;

  Flow(Code& code, Objects& objects, Plan& plan) noexcept : code_(code), objects_(objects), plan_(plan) {}

  /// Objects from `dying` on end with the block.
  void block(const Body& body, ObjectId dying = UINT32_MAX);
  void branch(Value condition, const Arm& when_true, const Arm& when_false);
  /// Unrolls the loop if it is short and its tests are constant. `body` may be called any number of times.
  void loop(Site site, const Body& body);
  void exit(Label label);
  /// Exits a loop unless the condition holds.
  void test(Label label, Value condition);
  /// Ends the objects from `first` on.
  void drop(ObjectId first) { state.erase(state.lower_bound(first), state.end()); }

  State state;
  bool is_reachable = true;

 private:
  /// One path that reaches the end of a block or leaves a loop.
  struct Arrival {
    Value exit;
    State state;
  };
  struct Open {
    std::vector<Arrival> arrivals{};
    bool is_unrolling = false;
    bool has_passed_test = false;
    bool has_dynamic_test = false;
  };
  /// All that an attempt at a loop has to put back.
  struct Checkpoint {
    State state;
    std::size_t region_size;
    std::size_t mark;
    std::uint64_t cost;
    std::vector<std::size_t> arrivals;
  };
  /// A cell that a loop changes, and that so has variables at the loop's head.
  struct Carried {
    ObjectId object;
    std::uint32_t offset;
    Type type;
    PointerShape shape{1};
    std::vector<Value> variables{};
  };

  [[nodiscard]] Checkpoint checkpoint() const;
  void restore(const Checkpoint& point);
  bool unroll(const Body& body);
  /// False if the body changes a cell that is not among `carried`, to which it is then added.
  bool roll(const Body& body, std::vector<Carried>& carried);
  bool note_changes(const State& head, ObjectId first_inner, std::vector<Carried>& carried);
  [[nodiscard]] std::vector<Value> values_of(const Carried& cell, ObjectId first_inner);
  [[nodiscard]] Pointer lasting_part(const Pointer& pointer, ObjectId first_inner);
  [[nodiscard]] Type type_of(const Cell& cell) const;
  /// `type`, unless the state has the bytes as something else, as a union may. Then only bits would keep them all.
  [[nodiscard]] Type type_for(const State& held, ObjectId id, std::uint32_t offset, Type type) const;

  /// Ends the innermost label, whose instruction is `target`, and goes on from all the paths that arrive there.
  void join(Value target, ObjectId first_inner, ObjectId dying);
  void join_object(ObjectId id, std::span<Arrival* const> arrivals);
  [[nodiscard]] Datum join_cell(ObjectId id, std::uint32_t offset, Type type, std::span<Arrival* const> arrivals);

  Code& code_;
  Objects& objects_;
  Plan& plan_;
  std::deque<Open> open_;
};

}  // namespace throng::detail::ir::flat
