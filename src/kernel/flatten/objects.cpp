#include "kernel/flatten/objects.hpp"

#include <bit>

namespace throng::detail::ir::flat {
namespace {

/// The cell that has the byte, or else the next one.
Cells::const_iterator cell_from(const Cells& cells, std::uint32_t offset) {
  const auto after = cells.upper_bound(offset);
  if (after == cells.begin()) return after;
  const auto before = std::prev(after);
  return before->first + before->second.size > offset ? before : after;
}

}  // namespace

Value value_in_bits(Code& code, Value bits, Type type) {
  if (code.is_undefined(bits)) return code.undefined(type);
  if (size_of(type) == 4) return code.reinterpret(bits, type);
  return type == Type::boolean ? code.convert(code.convert(bits, Type::u8), type) : code.convert(bits, type);
}

Value bits_of_value(Code& code, Value value) {
  if (code.is_undefined(value)) return code.undefined(Type::u32);
  return code.type_of(value) == Type::boolean ? code.convert(value, Type::u32) : code.reinterpret(value, Type::u32);
}

Objects::Objects(Code& code, std::uint32_t parameter_count, Refuse refuse)
    : code_(code), refuse_(std::move(refuse)), parameter_count_(parameter_count), all_(2 * parameter_count) {}

ObjectId Objects::add(Object object) {
  by_site_[object.site] = end();
  all_.push_back(std::move(object));
  return end() - 1;
}

ObjectId Objects::share(Object object) {
  object.site = site_within(site_within(static_cast<Site>(object.kind), object.number), object.size);
  const std::optional<ObjectId> known = find(object.site);
  return known ? *known : add(std::move(object));
}

// Parameters have the lowest ids, so they outlive every function.
ObjectId Objects::parameter(std::uint32_t number, bool held, std::uint32_t size, std::uint8_t flags) {
  const ObjectId id = 2 * number + (held ? 1 : 0);
  if (all_[id].kind != Object::Kind::parameter) {
    all_[id] = {Object::Kind::parameter, site_within(~Site{0}, id), size, number, flags, "a parameter"};
    by_site_[all_[id].site] = id;
  }
  return id;
}

std::optional<ObjectId> Objects::find(Site site) const {
  const auto found = by_site_.find(site);
  return found != by_site_.end() ? std::optional(found->second) : std::nullopt;
}

Value Objects::address_of(ObjectId id, Extent in_memory) {
  Object& object = all_[id];
  if (object.address != no_value) return object.address;
  if (object.kind == Object::Kind::local)
    return object.address =
               code_.out.make({.op = Op::array, .type = Type::pointer, .size = in_memory.end - in_memory.begin});
  const Op op = object.kind == Object::Kind::table ? Op::table : Op::parameter;
  return object.address = addresses_.emplace_back(
             code_.out.make({op, Type::pointer, {}, object.number, object.size, 0, object.flags}));
}

Value Objects::initial_bits(ObjectId id, std::uint32_t offset, std::uint32_t size) {
  Object& object = all_[id];
  if (object.kind != Object::Kind::parameter) return code_.undefined(Type::u32);
  const std::uint32_t unit = alignment_of(object.size, 4);
  const std::uint32_t start = offset / unit * unit;
  const auto [load, is_new] = entry_loads_.try_emplace({id, start});
  if (is_new) {
    load->second = object.entry_loads.emplace_back(
        code_.out.make({Op::load, Type::u32, {address_of(id), code_.word(0)}, start, unit, object.size}));
  }
  const Value bits = code_.binary(Op::shift_right, load->second, code_.word((offset - start) * 8));
  const std::uint32_t taken = start + unit - offset;
  if (taken >= size) return bits;
  const Value rest = initial_bits(id, offset + taken, size - taken);
  return code_.binary(Op::bit_or, bits, code_.binary(Op::shift_left, rest, code_.word(taken * 8)));
}

Value Objects::bits_in(const Cell& cell, std::uint32_t skipped) {
  if (cell.datum.pointer && !cell.datum.pointer->targets.empty()) refuse_(stored_pointer_refusal);
  if (cell.datum.pointer) return code_.word(0);
  const Value value = cell.datum.value;
  if (code_.is_undefined(value)) return code_.undefined(Type::u32);
  const Value word =
      cell.size == 8 ? code_.unary(skipped < 4 ? Op::low_word : Op::high_word, value) : bits_of_value(code_, value);
  return code_.binary(Op::shift_right, word, code_.word(skipped % 4 * 8));
}

Value Objects::read_bits(const Cells& cells, ObjectId id, std::uint32_t offset, std::uint32_t size) {
  const auto cell = cell_from(cells, offset);
  const bool is_held = cell != cells.end() && cell->first <= offset;
  const std::uint32_t boundary = cell == cells.end() ? UINT32_MAX : cell->first + (is_held ? cell->second.size : 0);
  const std::uint32_t taken = std::min(size, boundary - offset);
  const Value bits = is_held ? bits_in(cell->second, offset - cell->first) : initial_bits(id, offset, taken);
  if (taken == size) return bits;
  const Value rest = read_bits(cells, id, offset + taken, size - taken);
  if (code_.is_undefined(bits) && code_.is_undefined(rest)) return bits;
  const Value low = code_.binary(Op::bit_and, bits, code_.word((1u << taken * 8) - 1));
  return code_.binary(Op::bit_or, low, code_.binary(Op::shift_left, rest, code_.word(taken * 8)));
}

Datum Objects::read(const State& state, ObjectId id, std::uint32_t offset, Type type) {
  static const Cells none;
  const auto found = state.find(id);
  const Cells& cells = found != state.end() ? *found->second : none;
  const std::uint32_t size = size_of(type);
  if (const auto cell = cells.find(offset); cell != cells.end() && cell->second.size == size) {
    const Datum& datum = cell->second.datum;
    if (datum.pointer ? type == Type::pointer : code_.type_of(datum.value) == type) return datum;
    if (!datum.pointer && size == 8 && type != Type::pointer) return code_.reinterpret(datum.value, type);
  }
  const Value low = read_bits(cells, id, offset, std::min(size, 4u));
  if (size < 8) return value_in_bits(code_, low, type);
  const Value high = read_bits(cells, id, offset + 4, 4);
  const bool is_undefined = code_.is_undefined(low) && code_.is_undefined(high);
  if (type != Type::pointer) return is_undefined ? code_.undefined(type) : code_.join_words(low, high, type);
  if (code_.known(low) != 0 || code_.known(high) != 0) refuse_(stored_pointer_refusal);
  return Pointer{.nullable = !is_undefined};
}

void Objects::write(State& state, ObjectId id, std::uint32_t offset, Type type, Datum datum) {
  std::shared_ptr<Cells>& shared = state[id];
  if (shared.use_count() != 1) shared = shared ? std::make_shared<Cells>(*shared) : std::make_shared<Cells>();
  Cells& cells = *shared;
  const Extent written{offset, offset + size_of(type)};
  for (auto old = cell_from(cells, offset); old != cells.end() && old->first < written.end;
       old = cell_from(cells, offset)) {
    const auto [start, cell] = *old;
    cells.erase(old);
    if (cell.datum.pointer || written.contains({start, start + cell.size})) continue;
    for (std::uint32_t at = 0, half = cell.size / 2; at < cell.size; at += half)
      cells[start + at] = {half, bits_in(cell, at)};
  }
  cells[offset] = {size_of(type), std::move(datum)};
}

void Objects::store_changes(const Cells& cells, ObjectId id) {
  const std::uint32_t size = all_[id].size;
  const std::uint32_t unit = alignment_of(size, 4);
  std::vector<Instruction> stores;
  for (std::uint32_t at = 0;; at += unit) {
    const auto cell = cell_from(cells, at);
    if (cell == cells.end()) break;
    at = std::max(at, cell->first / unit * unit);
    const Value bits = read_bits(cells, id, at, unit);
    if (const auto loaded = entry_loads_.find({id, at}); loaded == entry_loads_.end() || loaded->second != bits)
      stores.push_back({Op::store, Type::none, {address_of(id), code_.word(0), bits}, at, unit, size});
  }
  for (Instruction& store : stores) code_.out.emit(std::move(store));
}

void Objects::finish(const State& state) {
  const auto if_present = [&](ObjectId id, const auto& fill) {
    if ((all_[id].flags & nullable) == 0) return fill();
    const Value null = code_.constant(Type::pointer, 0);
    const Value guard = code_.out.emit(
        {.op = Op::branch, .operands = {code_.out.binary(Op::not_equal, address_of(id), null)}, .regions = {{}, {}}});
    code_.within(code_.out.function[guard].regions[0], fill);
  };
  for (ObjectId id = 0; id < 2 * parameter_count_; ++id) {
    if (state.contains(id)) if_present(id, [&] { store_changes(*state.at(id), id); });
  }
  Region entry;
  code_.out.within(entry, [&] {
    for (ObjectId id = 0; id < 2 * parameter_count_; ++id) {
      Region& loads = all_[id].entry_loads;
      std::ranges::sort(loads, {}, [&](Value load) { return code_[load].number; });
      if (!loads.empty())
        if_present(id, [&] { code_.out.region->insert(code_.out.region->end(), loads.begin(), loads.end()); });
    }
  });
  Region& body = code_.out.function.body;
  body.insert(body.begin(), entry.begin(), entry.end());
  body.insert(body.begin(), addresses_.begin(), addresses_.end());
}

}  // namespace throng::detail::ir::flat
