// Blocks and branches, and how paths join.

#include "kernel/flatten/flow.hpp"

#include <algorithm>
#include <bit>

namespace throng::detail::ir::flat {
namespace {

/// As many as a matrix has numbers.
constexpr std::size_t most_joined_places = 16;

}  // namespace

void Flow::exit(Label label) {
  open_[label].arrivals.push_back({code_.out.emit({.op = Op::exit, .regions = {Region{}}}), std::exchange(state, {})});
  is_reachable = false;
}

void Flow::block(const Body& body, ObjectId dying) {
  Region& region = *code_.out.region;
  const auto start = std::ssize(region);
  const std::size_t mark = code_.mark();
  const ObjectId first_inner = objects_.end();
  open_.emplace_back();
  body(open_.size() - 1);
  if (is_reachable) exit(open_.size() - 1);

  // Most blocks are functions that run straight to their end, and leave no trace.
  std::vector<Arrival>& arrivals = open_.back().arrivals;
  if (arrivals.size() == 1 && !region.empty() && arrivals[0].exit == region.back()) {
    region.pop_back();
    state = std::move(arrivals[0].state);
    drop(dying);
    is_reachable = true;
    open_.pop_back();
  } else if (arrivals.empty()) {
    open_.pop_back();
  } else {
    Region inner(region.begin() + start, region.end());
    region.erase(region.begin() + start, region.end());
    code_.forget(mark);
    join(code_.out.emit({.op = Op::block, .regions = {std::move(inner)}}), first_inner, dying);
  }
}

void Flow::branch(Value condition, const Arm& when_true, const Arm& when_false) {
  if (const auto bits = code_.known(condition)) return *bits != 0 ? when_true() : when_false();
  block([&](Label end) {
    const Value made = code_.out.emit({.op = Op::branch, .operands = {condition}, .regions = {{}, {}}});
    const State before = state;
    for (std::size_t side = 0; side < 2; ++side) {
      state = before;
      is_reachable = true;
      code_.within(code_.out.function[made].regions[side], [&] {
        (side == 0 ? when_true : when_false)();
        if (is_reachable) exit(end);
      });
    }
  });
}

void Flow::join(Value target, ObjectId first_inner, ObjectId dying) {
  std::vector<Arrival> arrivals = std::move(open_.back().arrivals);
  open_.pop_back();
  is_reachable = !arrivals.empty();
  std::set<ObjectId> ids;
  for (const Arrival& arrival : arrivals) {
    code_.out.function[arrival.exit].operands = {target};
    for (const auto& [id, cells] : arrival.state) {
      if (id < dying) ids.insert(ids.end(), id);
    }
  }
  state.clear();
  std::vector<Arrival*> having;
  for (const ObjectId id : ids) {
    // A temporary that was made on some paths matters only on those.
    having.clear();
    for (Arrival& arrival : arrivals) {
      if (id < first_inner || arrival.state.contains(id)) having.push_back(&arrival);
    }
    const auto cells_in = [id](const Arrival* arrival) {
      const auto found = arrival->state.find(id);
      return found != arrival->state.end() ? found->second.get() : nullptr;
    };
    if (std::cmp_equal(std::ranges::count(having, cells_in(having[0]), cells_in), having.size())) {
      state.emplace_hint(state.end(), id, having[0]->state.at(id));
    } else {
      join_object(id, having);
    }
  }
}

Type Flow::type_of(const Cell& cell) const {
  if (cell.datum.pointer) return Type::pointer;
  const Type type = code_.type_of(cell.datum.value);
  return size_of(type) == cell.size ? type : unsigned_of_size(cell.size);
}

Type Flow::type_for(const State& held, ObjectId id, std::uint32_t offset, Type type) const {
  if (type == Type::pointer || !held.contains(id)) return type;
  const Cells& cells = *held.at(id);
  const auto after = cells.lower_bound(offset + size_of(type));
  if (after == cells.begin()) return type;
  const auto& [start, cell] = *std::prev(after);
  return start + cell.size <= offset || (start == offset && type_of(cell) == type) ? type
                                                                                   : unsigned_of_size(size_of(type));
}

/// Paths may have cut the object into cells differently, so it is joined in the pieces that they have in common.
void Flow::join_object(ObjectId id, std::span<Arrival* const> arrivals) {
  std::map<std::uint32_t, int> cuts;  // How many more cells cover the bytes from there on.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Type> types;
  for (const Arrival* arrival : arrivals) {
    if (!arrival->state.contains(id)) continue;
    for (const auto& [offset, cell] : *arrival->state.at(id)) {
      ++cuts[offset];
      --cuts[offset + cell.size];
      Type& type = types.try_emplace({offset, cell.size}, type_of(cell)).first->second;
      if (cell.datum.pointer) type = Type::pointer;
    }
  }
  int covering = 0;
  for (auto cut = cuts.begin(); cut != cuts.end(); ++cut) {
    covering += cut->second;
    for (std::uint32_t at = cut->first, size = 0; covering != 0 && at < std::next(cut)->first; at += size) {
      size = std::min(alignment_of(at, 8), std::bit_floor(std::next(cut)->first - at));
      const auto whole = types.find({at, size});
      Type type = whole != types.end() ? whole->second : unsigned_of_size(size);
      for (const Arrival* arrival : arrivals) type = type_for(arrival->state, id, at, type);
      objects_.write(state, id, at, type, join_cell(id, at, type, arrivals));
    }
  }
}

Datum Flow::join_cell(ObjectId id, std::uint32_t offset, Type type, std::span<Arrival* const> arrivals) {
  const auto on_each_path = [&](const auto& work) {
    for (std::size_t path = 0; path < arrivals.size(); ++path)
      code_.within(code_.out.function[arrivals[path]->exit].regions[0], [&] { work(path); });
  };
  std::vector<Datum> data;
  on_each_path([&](std::size_t path) { data.push_back(objects_.read(arrivals[path]->state, id, offset, type)); });
  if (std::cmp_equal(std::ranges::count(data, data[0]), data.size())) return data[0];

  PointerShape shape(most_joined_places);
  for (const Datum& datum : data) {
    if (datum.pointer) shape.include(*datum.pointer);
  }
  std::vector<std::vector<Value>> values;
  on_each_path([&](std::size_t path) {
    values.push_back(data[path].pointer ? shape.split(*data[path].pointer, code_) : std::vector{data[path].value});
  });
  std::vector<Value> joined = values[0];
  for (std::size_t i = 0; i < joined.size(); ++i) {
    if (std::ranges::all_of(values, [&](const std::vector<Value>& each) { return each[i] == joined[i]; })) continue;
    joined[i] = code_.out.make({Op::variable, code_.type_of(joined[i])});
    on_each_path([&](std::size_t path) { code_.out.emit(Op::assign, Type::none, {joined[i], values[path][i]}); });
  }
  return type == Type::pointer ? Datum(shape.assemble(joined, code_)) : Datum(joined[0]);
}

}  // namespace throng::detail::ir::flat
