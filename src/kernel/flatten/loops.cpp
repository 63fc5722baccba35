// How `Flow` unrolls a loop, or else finds what it changes.

#include <algorithm>

#include "kernel/flatten/flow.hpp"

namespace throng::detail::ir::flat {
namespace {

// Enough for glm's loops over lanes and for a list in braces, whose indices must be constant for them to stay out of
// memory. Drivers unroll more if it pays.
constexpr int most_unrolled_turns = 16;
constexpr std::uint64_t most_unrolled_cost = 300;
constexpr std::uint64_t loop_cost = 100;

}  // namespace

Flow::Checkpoint Flow::checkpoint() const {
  Checkpoint point{state, code_.out.region->size(), code_.mark(), code_.cost, {}};
  for (const Open& label : open_) point.arrivals.push_back(label.arrivals.size());
  return point;
}

void Flow::restore(const Checkpoint& point) {
  state = point.state;
  is_reachable = true;
  code_.out.region->resize(point.region_size);
  code_.forget(point.mark);
  code_.cost = point.cost;
  open_.resize(point.arrivals.size());
  for (std::size_t label = 0; label < open_.size(); ++label) open_[label].arrivals.resize(point.arrivals[label]);
}

void Flow::test(Label label, Value condition) {
  Open& open = open_[label];
  open.has_passed_test = true;
  if (open.is_unrolling && !code_.known(condition)) {
    open.has_dynamic_test = true;
    is_reachable = false;
    return;
  }
  branch(condition, [] {}, [&] { exit(label); });
}

void Flow::loop(Site site, const Body& body) {
  const Checkpoint before = checkpoint();
  if (!plan_.rolled.contains(site)) {
    if (unroll(body)) return;
    restore(before);
  }
  std::vector<Carried> carried;
  for (const auto& [object, offset, type] : plan_.rolled[site]) {
    if (const auto id = objects_.find(object)) carried.push_back({*id, offset, type});
  }
  while (!roll(body, carried)) restore(before);
  code_.cost += loop_cost;

  std::vector<Plan::Changed>& changed = plan_.rolled[site];
  changed.clear();
  for (const Carried& cell : carried) {
    if (cell.type != Type::pointer) changed.push_back({objects_[cell.object].site, cell.offset, cell.type});
  }
}

bool Flow::unroll(const Body& body) {
  const std::uint64_t start = code_.cost;
  const ObjectId first_inner = objects_.end();
  bool has_ended = false;
  block(
      [&](Label label) {
        Open& open = open_[label];
        open.is_unrolling = true;
        for (int turn = 0; turn <= most_unrolled_turns && code_.cost - start <= most_unrolled_cost; ++turn) {
          body(label);
          if (!is_reachable || open.has_dynamic_test || !std::exchange(open.has_passed_test, false)) break;
          drop(first_inner);
        }
        has_ended = !is_reachable && !open.has_dynamic_test;
        if (has_ended) return;
        open.arrivals.clear();
        is_reachable = false;
      },
      first_inner);
  return has_ended;
}

/// Objects that were made in one turn of a loop are gone by the next.
Pointer Flow::lasting_part(const Pointer& pointer, ObjectId first_inner) {
  Pointer lasting = pointer;
  const auto is_gone = [&](const Target& target) {
    return target.object >= first_inner && objects_[target.object].is_temporary();
  };
  if (std::erase_if(lasting.targets, is_gone) != 0) lasting.nullable = true;
  return lasting;
}

std::vector<Value> Flow::values_of(const Carried& cell, ObjectId first_inner) {
  const Datum datum = objects_.read(state, cell.object, cell.offset, cell.type);
  return datum.pointer ? cell.shape.split(lasting_part(*datum.pointer, first_inner), code_) : std::vector{datum.value};
}

bool Flow::roll(const Body& body, std::vector<Carried>& carried) {
  const ObjectId first_inner = objects_.end();
  for (Carried& cell : carried) {
    cell.type = type_for(state, cell.object, cell.offset, cell.type);
    if (cell.type == Type::pointer)
      cell.shape.include(*objects_.read(state, cell.object, cell.offset, cell.type).pointer);
    cell.variables = values_of(cell, first_inner);
    for (Value& value : cell.variables) {
      const Value variable = code_.out.make({Op::variable, code_.type_of(value)});
      code_.out.emit(Op::assign, Type::none, {variable, std::exchange(value, variable)});
    }
  }
  const Value made = code_.out.emit({.op = Op::loop, .regions = {Region{}}});
  open_.emplace_back();
  bool is_stable = true;
  code_.within(code_.out.function[made].regions[0], [&] {
    for (const Carried& cell : carried) {
      std::vector<Value> values = cell.variables;
      for (Value& value : values) value = code_.out.emit(Op::read, code_.type_of(value), {value});
      objects_.write(state, cell.object, cell.offset, cell.type,
                     cell.type == Type::pointer ? Datum(cell.shape.assemble(values, code_)) : Datum(values[0]));
    }
    const State head = state;
    body(open_.size() - 1);
    if (!is_reachable) return;
    is_stable = !note_changes(head, first_inner, carried);
    for (const Carried& cell : std::span(carried).first(is_stable ? carried.size() : 0)) {
      const std::vector<Value> values = values_of(cell, first_inner);
      for (std::size_t i = 0; i < values.size(); ++i)
        code_.out.emit(Op::assign, Type::none, {cell.variables[i], values[i]});
    }
  });
  if (is_stable) join(made, first_inner, first_inner);
  return is_stable;
}

bool Flow::note_changes(const State& head, ObjectId first_inner, std::vector<Carried>& carried) {
  bool has_grown = false;
  drop(first_inner);
  for (const auto& [id, cells] : state) {
    const std::shared_ptr<Cells> before = head.contains(id) ? head.at(id) : nullptr;
    if (before == cells) continue;
    for (const auto& [offset, cell] : *cells) {
      if (before && before->contains(offset) && before->at(offset) == cell) continue;
      const Extent extent{offset, offset + cell.size};
      const auto extent_of = [object = id](const Carried& each) {
        return each.object == object ? Extent{each.offset, each.offset + size_of(each.type)} : Extent{};
      };
      auto found = std::ranges::find_if(carried, [&](const Carried& each) { return extent_of(each).contains(extent); });
      if (found == carried.end()) {
        std::erase_if(carried, [&](const Carried& each) { return extent.overlaps(extent_of(each)); });
        found = carried.insert(carried.end(), {id, offset, type_of(cell)});
        has_grown = true;
      }
      if (cell.datum.pointer && found->type == Type::pointer)
        has_grown = found->shape.include(lasting_part(*cell.datum.pointer, first_inner)) || has_grown;
    }
  }
  for (Carried& cell : carried) {
    const Type before = std::exchange(cell.type, type_for(state, cell.object, cell.offset, cell.type));
    has_grown = has_grown || before != cell.type;
  }
  return has_grown;
}

}  // namespace throng::detail::ir::flat
