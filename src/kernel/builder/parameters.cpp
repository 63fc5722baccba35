#include "kernel/builder/parameters.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "throng/kernel/current_tick.hpp"
#include "throng/kernel/detail/carried.hpp"
#include "throng/mirror/row.hpp"

#include "core/schema/scalar.hpp"
#include "ecs/extension/world_access.hpp"
#include "kernel/builder/signature.hpp"

namespace throng::detail::kernel {
namespace {

using WordValues = std::vector<ir::Value>;

/// An `invoke` that gives `count` words.
ir::Value emit_invoke(Draft& draft, ir::Value subject, std::string_view name, WordValues words, std::uint32_t count,
                      std::uint8_t flags = ir::ordered) {
  words.insert(words.begin(), subject);
  return draft.out.emit(
      {.op = ir::Op::invoke, .operands = std::move(words), .count = count, .flags = flags, .text = std::string(name)});
}

/// The first words of an `invoke`'s result.
KernelValue result_as(Draft& draft, ir::Value invoke, const Schema& type) {
  const ir::Value object = draft.allocate(type);
  for (std::uint32_t i = 0; i < type.size() / 4; ++i)
    draft.out.store(object, draft.out.emit({ir::Op::part, ir::Type::u32, {invoke}, i}), i * 4);
  return draft.place(type, object);
}

WordValues words_of(Draft& draft, const KernelValue& value, const Schema& type) {
  std::vector<ir::Leaf> leaves;
  ecs::for_each_scalar(type, [&](std::uint32_t offset, Scalar scalar) {
    leaves.push_back({offset, ir::unsigned_of_size(detail::size_of(scalar))});
  });
  WordValues words;
  draft.out.append_words(draft.read_as(value, type), leaves, type.size(), words);
  return words;
}

std::uint32_t size_of_type(const KernelType& type) { return type.schema() ? type.schema()->size() : 0; }

/// One call of an operation of a parameter.
class OperationCall {
 public:
  OperationCall(Draft& draft, ir::Value subject, std::string_view name, std::span<const KernelValue> arguments)
      : draft_(draft),
        subject_(subject),
        parameter_(draft.signature[draft.out.function[subject].number]),
        name_(name),
        arguments_(arguments) {}

  KernelValue emit() {
    using enum ParameterKind;
    switch (parameter_.kind) {
      case optional:
      case via:
      case up:
        return on_optional();
      case lookup:
      case before:
        expect("has(entity) and get(entity)", is("has", 1) || is("get", 1));
        return is("has", 1) ? test(entity_words()) : element("get", entity_words());
      case array:
        expect("size() and get(index)", is("size", 0) || is("get", 1));
        return is("size", 0) ? give({}, 1, schema_of<std::uint32_t>()) : element("element", {word(0)});
      case rows:
        expect("contains(row) and get(row)", is("contains", 1) || is("get", 1));
        return is("get", 1) ? element("element", argument(schema_of<Row>())) : test(argument(schema_of<Row>()));
      case random:
        return on_random();
      case histogram:
        expect("add(bin) and add(bin, count)", is("add", 1) || is("add", 2));
        return send({word(0), is("add", 2) ? word(1) : draft_.out.word(1)});
      case commands:
        return on_commands();
      case neighbours:
        draft_.refuse("search a neighbours parameter with KernelBuilder::for_within");
      default:
        expect(parameter_.kind == events ? "send(value)" : "add(value)",
               is(parameter_.kind == events ? "send" : "add", 1));
        return send(argument(*type().schema()));
    }
  }

 private:
  [[nodiscard]] const KernelType& type() const { return parameter_.types.back(); }
  [[nodiscard]] bool writes() const { return parameter_.access == Access::write; }
  [[nodiscard]] bool is(std::string_view name, std::size_t count) const {
    return name_ == name && arguments_.size() == count;
  }
  void expect(std::string_view operations, bool is_one) const {
    if (is_one) return;
    draft_.refuse("its {} parameter has no '{}' with {} arguments; it has {}", name_of(parameter_.kind), name_,
                  arguments_.size(), operations);
  }

  [[nodiscard]] WordValues argument(const Schema& wanted) const { return words_of(draft_, arguments_[0], wanted); }
  [[nodiscard]] WordValues entity_words() const { return argument(schema_of<Entity>()); }
  [[nodiscard]] ir::Value word(std::size_t which) const { return draft_.word_of(arguments_[which]); }

  [[nodiscard]] KernelValue give(WordValues words, std::uint32_t count, const Schema& result) const {
    return result_as(draft_, emit_invoke(draft_, subject_, name_, std::move(words), count), result);
  }
  [[nodiscard]] KernelValue test(WordValues words) const {
    return give(std::move(words), 1, Schema::scalar(Scalar::boolean));
  }
  [[nodiscard]] KernelValue send(WordValues words) const {
    emit_invoke(draft_, subject_, name_, std::move(words), 0);
    return {};
  }
  [[nodiscard]] KernelValue element(std::string_view name, WordValues words) const {
    const ir::Value found = emit_invoke(draft_, subject_, name, std::move(words), 0, writes() ? ir::writes : 0);
    draft_.out.function[found].type = ir::Type::pointer;
    draft_.out.function[found].size = size_of_type(type());
    return draft_.place(type(), found, writes() ? Expression::Use::atomic : Expression::Use::read);
  }

  [[nodiscard]] KernelValue on_optional() const {
    expect("has() and get()", is("has", 0) || is("get", 0));
    if (is("has", 0)) return test({});
    emit_invoke(draft_, subject_, name_, {}, 0, 0);
    const ir::Value value =
        draft_.out.emit({.op = ir::Op::held,
                         .type = ir::Type::pointer,
                         .operands = {subject_},
                         .size = size_of_type(type()),
                         .flags = static_cast<std::uint8_t>(ir::nullable | (writes() ? ir::writes : 0))});
    return draft_.place(type(), value, writes() ? Expression::Use::write : Expression::Use::read);
  }

  [[nodiscard]] KernelValue on_random() const {
    const Schema integer = schema_of<std::uint32_t>();
    if (is("bits", 0)) return give({}, 1, integer);
    if (is("below", 1)) return give({word(0)}, 1, integer);
    expect("bits(), below(end), uniform(), uniform2() and uniform3()",
           is("uniform", 0) || is("uniform2", 0) || is("uniform3", 0));
    const Schema result =
        is("uniform", 0) ? schema_of<float>() : Schema::vector(Scalar::float32, is("uniform2", 0) ? 2 : 3);
    return result_as(draft_, emit_invoke(draft_, subject_, "uniform3", {}, 3), result);
  }

  [[nodiscard]] KernelValue on_commands() const {
    const bool spawns = name_ == "spawn";
    const bool changes = (name_ == "add" || name_ == "set" || name_ == "remove") && arguments_.size() > 1;
    expect("spawn(components), add, set and remove(entity, components), and destroy(entity)",
           spawns || changes || is("destroy", 1));
    // All is checked before the command is begun.
    const WordValues target = spawns ? WordValues() : entity_words();
    std::vector<std::pair<std::uint32_t, WordValues>> puts;
    std::set<std::string_view> names;
    for (const KernelValue& value : arguments_.subspan(spawns ? 0 : 1)) {
      const std::optional<KernelType>& component = draft_.open(value).type;
      if (!component || !can_be_component(*component))
        draft_.refuse("{} needs components, and has {}", name_, text_of(value));
      if (!names.insert(component->name()).second) draft_.refuse("{} has {} twice", name_, component->name());
      const bool has_value = component->schema() && name_ != "remove";
      puts.emplace_back(draft_.command_with(*component),
                        has_value ? words_of(draft_, value, *component->schema()) : WordValues());
    }
    KernelValue result = spawns ? give({}, 2, schema_of<Entity>()) : send(target);
    for (const auto& [component, words] : puts)
      draft_.out.function[emit_invoke(draft_, subject_, "put", words, 0)].size = component;
    return result;
  }

  Draft& draft_;
  ir::Value subject_;
  const KernelParameter& parameter_;
  std::string_view name_;
  std::span<const KernelValue> arguments_;
};

void emit_atomic(Draft& draft, const KernelValue& subject, std::string_view name,
                 std::span<const KernelValue> arguments) {
  constexpr std::string_view names[] = {"atomic_add", "atomic_min", "atomic_max", "atomic_or", "atomic_and"};
  if (std::ranges::find(names, name) == std::end(names) || arguments.size() != 1) {
    draft.refuse("an element has no '{}' with {} arguments; it has {}, with one each", name, arguments.size(),
                 fmt::join(names, ", "));
  }
  const Schema& type = subject.type();
  if (type != schema_of<std::int32_t>() && type != schema_of<std::uint32_t>())
    draft.refuse("{} is for 32-bit integers, and this is {}", name, type.name());
  draft.out.emit({.op = ir::Op::atomic,
                  .operands = {expression_of(subject).pointer, draft.number_as(arguments[0], type.scalar_type())},
                  .text = std::string(name.substr(name.find('_') + 1))});
}

/// Empty for a parameter that is not a value itself.
std::optional<KernelType> value_type_of(const KernelParameter& parameter) {
  using enum ParameterKind;
  if (parameter.kind == entity) return schema_of<Entity>();
  if (parameter.kind == current_tick) return schema_of<CurrentTick>();
  if (parameter.kind == component || parameter.kind == param || parameter.kind == resource) return parameter.types[0];
  return std::nullopt;
}

}  // namespace

KernelValue add_parameter(Draft& draft, const KernelParameter& parameter) {
  if (const std::string fault = fault_in(parameter, draft.signature); !fault.empty())
    draft.refuse("parameter {}: {}", draft.signature.size() + 1, fault);
  draft.signature.push_back(parameter);
  if (is_filter(parameter.kind)) return {};
  return draft.at_start([&] {
    const std::optional<KernelType> type = value_type_of(parameter);
    const bool writes = type && parameter.access == Access::write;
    const ir::Value pointer = draft.out.emit({.op = ir::Op::parameter,
                                              .type = ir::Type::pointer,
                                              .number = draft.signature.size() - 1,
                                              .size = type ? size_of_type(*type) : 0,
                                              .flags = static_cast<std::uint8_t>(writes ? ir::writes : 0)});
    if (type) return draft.place(*type, pointer, writes ? Expression::Use::write : Expression::Use::read);
    return KernelValue(
        std::make_shared<Expression>(Expression{Expression::Kind::parameter, draft.shared_from_this(), {}, pointer}));
  });
}

KernelValue call_operation(Draft& draft, const KernelValue& subject, std::string_view name,
                           std::span<const KernelValue> arguments) {
  const Expression& expression = draft.open(subject);
  if (expression.kind == Expression::Kind::parameter)
    return OperationCall(draft, expression.pointer, name, arguments).emit();
  if (expression.use != Expression::Use::atomic) {
    draft.refuse(
        "{} has no '{}'; only parameters have operations, and the elements of an array or rows that are written",
        text_of(subject), name);
  }
  emit_atomic(draft, subject, name, arguments);
  return {};
}

GridSearch::GridSearch(Draft& draft, const KernelValue& neighbours, const KernelValue& centre,
                       const KernelValue& radius)
    : draft_(draft), position_(draft.type_of(centre)) {
  const Expression& grid = draft.open(neighbours);
  if (grid.kind != Expression::Kind::parameter ||
      draft.signature[draft.out.function[grid.pointer].number].kind != ParameterKind::neighbours) {
    draft.refuse("for_within needs a neighbours parameter, and has {}", text_of(neighbours));
  }
  if (position_ != Schema::vector(Scalar::float32, 2) && position_ != Schema::vector(Scalar::float32, 3))
    draft.refuse("the centre of a search is a vec2 or a vec3, and this is {}", text_of(centre));
  const std::vector<KernelType>& types = draft.signature[draft.out.function[grid.pointer].number].types;
  carried_.assign(types.begin() + 1, types.end());
  WordValues words = words_of(draft, centre, position_);
  words.resize(3, draft.out.word(0));
  draft.out.append_words(draft.number_as(radius, Scalar::float32), words);
  search_ = emit_invoke(draft, grid.pointer, "within", words, 0, ir::opens);
  draft.out.function[search_].type = ir::Type::pointer;
}

ir::Value GridSearch::next() const {
  const ir::Value found = draft_.out.emit({ir::Op::part, ir::Type::u32, {emit_invoke(draft_, search_, "next", {}, 1)}});
  return draft_.out.convert(found, ir::Type::boolean);
}

KernelValue GridSearch::current() const {
  std::vector<Schema::Member> members{{"entity", schema_of<Entity>()}, {"position", position_}};
  const std::uint32_t plain_words = 2 + position_.count();
  for (const KernelType& component : carried_) members.push_back({component.name(), *component.schema()});
  const Schema type = Schema::structure(position_.count() == 3 ? "Neighbour" : "Neighbour2", std::move(members));

  ir::Emitter& out = draft_.out;
  const ir::Value object = draft_.allocate(type);
  draft_.copy(object, std::nullopt, type);
  const ir::Value found = emit_invoke(draft_, search_, "current", {}, 5, 0);
  for (std::uint32_t i = 0; i < plain_words; ++i)
    out.store(object, out.emit({ir::Op::part, ir::Type::u32, {found}, i}), i * 4);
  grid::RecordPacker record;
  for (const Schema::Member& member : std::span(type.members()).subspan(2)) {
    const std::uint32_t size = member.type.size();
    const ir::Value slot = emit_invoke(draft_, search_, "slot", {out.word(record.add(size))}, 0, 0);
    out.function[slot].type = ir::Type::pointer;
    out.function[slot].size = grid::slot_size(size);
    draft_.copy(out.field(object, member.offset), slot, member.type);
  }
  return draft_.place(type, object);
}

}  // namespace throng::detail::kernel
