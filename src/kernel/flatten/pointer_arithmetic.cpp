// How `Memory` makes, moves and compares pointers.

#include <algorithm>

#include "kernel/flatten/memory.hpp"

namespace throng::detail::ir::flat {
namespace {

// A vector or a matrix stays in cells when it is indexed at run time, and the index chooses among its places.
constexpr std::uint32_t most_chosen_elements = 4;
constexpr std::size_t most_chosen_places = 16;

Target narrowed_to(Target target, std::uint32_t size) {
  if (target.dynamic != no_value) return target;
  target.extent = {std::max(target.extent.begin, target.offset), std::min(target.extent.end, target.offset + size)};
  return target;
}

void add_to_offset(Target& target, Value bytes, Code& code) {
  if (const auto fixed = code.known(bytes)) {
    target.offset += static_cast<std::uint32_t>(*fixed);
  } else {
    target.dynamic = target.dynamic == no_value ? bytes : code.binary(Op::add, target.dynamic, bytes);
  }
}

}  // namespace

Pointer Memory::pointer_to(ObjectId id) {
  return {{{.object = id, .extent = {0, objects_[id].size}, .when = code_.truth(true)}}};
}

Pointer Memory::constant(Op kind, std::uint32_t number) {
  if (kind == Op::function) return pointer_to(objects_.share({.kind = Object::Kind::function, .number = number}));
  const auto size = static_cast<std::uint32_t>(module_.tables[number].bytes.size());
  return pointer_to(objects_.share({.kind = Object::Kind::table, .size = size, .number = number}));
}

Pointer Memory::local(Site site, std::uint32_t size, std::string_view name) {
  return pointer_to(
      objects_.add({.site = site, .size = size, .flags = writes, .name = name, .birthplace = code_.out.region}));
}

Pointer Memory::field(Pointer pointer, std::uint32_t offset) {
  for (Target& target : pointer.targets) target.offset += offset;
  return pointer;
}

Pointer Memory::elements(Pointer pointer, std::uint32_t size) {
  for (Target& target : pointer.targets) target = narrowed_to(target, size);
  return pointer;
}

Pointer Memory::index(const Pointer& array, Value position, std::uint32_t stride, std::uint32_t count) {
  const Type whole = unsigned_of_size(size_of(code_.type_of(position)));
  const Value fits = code_.binary(Op::less, code_.convert(position, whole), code_.constant(whole, count));
  const Value asked = code_.convert(position, Type::u32);
  code_.check(fits, "it used index $-2 of an array, vector or matrix that has $3 elements", {asked, code_.word(count)});
  const Value safe = code_.select(fits, asked, code_.word(0));

  Pointer element{.nullable = array.nullable};
  const bool may_choose = count <= most_chosen_elements && array.targets.size() * count <= most_chosen_places;
  for (Target target : array.targets) {
    const Object& object = objects_[target.object];
    const bool has_cells = object.kind == Object::Kind::local || object.kind == Object::Kind::parameter;
    if (!code_.known(safe) && may_choose && has_cells && !is_in_memory(target, stride * count)) {
      const Value reached = target.when;
      for (std::uint32_t i = 0; i < count; ++i, target.offset += stride) {
        target.when = code_.binary(Op::bit_and, reached, code_.binary(Op::equal, safe, code_.word(i)));
        element.targets.push_back(target);
      }
      continue;
    }
    if (!code_.known(safe)) {
      // An array that is itself out of bounds must not vouch for its elements.
      if (target.dynamic == no_value) {
        target.is_checked = target.offset <= target.extent.end &&
                            target.extent.contains({target.offset, target.offset + stride * count});
      }
      target = narrowed_to(target, stride * count);
    }
    add_to_offset(target, code_.binary(Op::multiply, safe, code_.word(stride)), code_);
    element.targets.push_back(target);
  }
  return element;
}

Pointer Memory::advance(Pointer pointer, Value bytes) {
  for (Target& target : pointer.targets) {
    add_to_offset(target, code_.convert(bytes, Type::u32), code_);
    target.is_checked = false;
  }
  return pointer;
}

Value Memory::is_set(const Pointer& pointer) {
  Value any = code_.truth(!pointer.nullable);
  for (const Target& target : pointer.targets) any = code_.binary(Op::bit_or, any, target.when);
  return any;
}

Value Memory::same_object(const Target& a, const Target& b) {
  const auto is_outside = [&](const Target& each) {
    return each.address != no_value || objects_[each.object].kind == Object::Kind::parameter;
  };
  const bool may_meet = is_outside(a) && is_outside(b) && objects_[a.object].size == objects_[b.object].size;
  if (!may_meet || (a.object == b.object && a.address == no_value)) return code_.truth(a.object == b.object);
  const auto address_of = [&](const Target& each) {
    return each.address != no_value ? each.address : objects_.address_of(each.object);
  };
  const Value first = address_of(a);
  return code_.binary(Op::equal, first, address_of(b));
}

Value Memory::equal(const Pointer& a, const Pointer& b) {
  const Value a_is_set = is_set(a);
  Value same = code_.unary(Op::complement, code_.binary(Op::bit_or, a_is_set, is_set(b)));
  for (const Target& first : a.targets) {
    for (const Target& second : b.targets) {
      const Value shared = same_object(first, second);
      if (code_.known(shared) == 0) continue;
      const Value offset = whole_offset(first, code_);
      const Value both =
          code_.binary(Op::bit_and, shared, code_.binary(Op::equal, offset, whole_offset(second, code_)));
      same = code_.binary(Op::bit_or, same,
                          code_.binary(Op::bit_and, both, code_.binary(Op::bit_and, first.when, second.when)));
    }
  }
  return same;
}

Value Memory::distance(const Pointer& a, const Pointer& b) {
  for (const Target& first : a.targets) {
    for (const Target& second : b.targets) {
      if (first.address == no_value || second.address == no_value) continue;
      const Value is_elsewhere = code_.unary(Op::complement, code_.binary(Op::bit_and, first.when, second.when));
      code_.check(
          code_.binary(Op::bit_or, is_elsewhere, same_object(first, second)),
          "it ordered or subtracted pointers to two elements of a parameter, which are not in one array; use indices");
    }
  }
  const auto offset_of = [&](const Pointer& pointer) {
    Value offset = no_value;
    for (const Target& target : pointer.targets) {
      const Value own = whole_offset(target, code_);
      offset = offset == no_value ? own : code_.select(target.when, own, offset);
    }
    return offset == no_value ? code_.word(0) : offset;
  };
  const Value to = offset_of(a);
  return code_.convert(code_.binary(Op::subtract, to, offset_of(b)), Type::i32);
}

Datum Memory::follow(const Pointer& pointer, Type result, const std::function<Datum(const Target&)>& use) {
  if (pointer.targets.size() == 1 && !pointer.nullable) return use(pointer.targets[0]);
  code_.check(is_set(pointer), "it used a null pointer");
  if (pointer.targets.empty()) return undefined(result);

  const ObjectId joined = objects_.add({.size = size_of(result)});
  const std::function<void(std::size_t)> from = [&](std::size_t i) {
    if (i == pointer.targets.size()) return;
    const bool is_last_resort = i + 1 == pointer.targets.size() && !pointer.nullable;
    const auto take = [&] {
      Datum datum = use(pointer.targets[i]);
      if (result != Type::none && flow_.is_reachable) objects_.write(flow_.state, joined, 0, result, std::move(datum));
    };
    flow_.branch(is_last_resort ? code_.truth(true) : pointer.targets[i].when, take, [&] { from(i + 1); });
  };
  from(0);
  Datum datum = result != Type::none ? objects_.read(flow_.state, joined, 0, result) : Datum();
  flow_.state.erase(joined);
  return datum;
}

}  // namespace throng::detail::ir::flat
