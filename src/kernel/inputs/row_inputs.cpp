// The parameters that are the row's own, and the values that all rows share.

#include "throng/kernel/current_tick.hpp"

#include "core/bits.hpp"
#include "kernel/dispatch/recording.hpp"
#include "kernel/inputs/optional_glsl.hpp"
#include "kernel/inputs/optional_operation.hpp"

namespace throng::detail::kernel {
namespace {

Access access_of(const Setup& setup) {
  return setup.parameter.writes && setup.component().size != 0 ? Access::write : Access::read;
}

/// A function that finds a row's value in the parameter's column, or null if its chunk has no such column.
auto cell_finder(const ecs::ComponentState& component) {
  return [size = component.size](const RowCall& call) {
    auto* const column = static_cast<std::byte*>(call.source.data[0]);
    return column != nullptr ? column + call.row() * size : nullptr;
  };
}

/// Supplies the row's `T&` or `const T&`.
class ComponentInput final : public Input {
 public:
  explicit ComponentInput(Setup& setup) : component_(setup.component()), access_(access_of(setup)) {
    if (component_.size != 0) column_ = setup.column(&component_, access_);
  }

  Operation locate() const override { return Operation::of(cell_finder(component_)); }

  std::string write(ShaderWriter& shader, const std::string& /*type*/) const override {
    if (!shader.is_raw()) return component_.size != 0 ? shader.cell(column_) : "uvec2(0)";
    const std::string type = shader.type(component_);
    std::string value = shader.name("value");
    const std::string stored =
        component_.schema ? fmt::format("{}({}).value", shader.reference(*component_.schema), shader.cell(column_))
                          : shader.zero(component_);
    shader.loads += fmt::format("    {} {} = {};\n", type, value, stored);
    if (access_ == Access::write) shader.stores += fmt::format("      {} = {};\n", stored, value);
    return value;
  }

 private:
  ecs::ComponentState& component_;
  Access access_;
  std::uint32_t column_ = 0;
};

/// Supplies the row's `Optional<T>`.
class OptionalInput final : public Input {
 public:
  explicit OptionalInput(Setup& setup)
      : component_(setup.component()), access_(access_of(setup)), column_(setup.column(&component_, access_)) {}

  Operation locate() const override { return Operation::of(cell_finder(component_)); }
  Operation interpret(const OperationName& which) const override {
    return optional_operation(which.name, component_, cell_finder(component_));
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    std::string optional = write_optional(shader, type, component_, shader.page(column_), shader.cell(column_));
    if (shader.is_raw() && access_ == Access::write) {
      shader.stores +=
          fmt::format("      if (!throng_is_null({})) {}({}).value = {};\n", shader.page(column_),
                      shader.reference(*component_.schema), shader.cell(column_), optional + ".throng_value");
    }
    return optional;
  }
  std::string invoke(ShaderWriter& shader, const Invocation& call) const override {
    return invoke_optional(shader, component_, call);
  }

 private:
  ecs::ComponentState& component_;
  Access access_;
  std::uint32_t column_;
};

/// Supplies the row's `Entity`.
class EntityInput final : public Input {
 public:
  explicit EntityInput(Setup& setup) : column_(setup.column(nullptr, Access::read)) {}

  Role role() const noexcept override { return Role::entity; }

  Operation locate() const override {
    return Operation::of([](const RowCall& call) { return call.source.batch.entities + call.row(); });
  }

  std::string write(ShaderWriter& shader, const std::string& /*type*/) const override {
    if (!shader.is_raw()) return shader.cell(column_);
    std::string entity = shader.name("entity");
    shader.loads += fmt::format("    Entity {} = {}({}).value;\n", entity, shader.reference(schema_of<Entity>()),
                                shader.cell(column_));
    return entity;
  }

 private:
  std::uint32_t column_;
};

/// Supplies a `Param<T>`, from its own copy of the caller's argument.
class ValueInput : public Input {
 public:
  explicit ValueInput(const Setup& setup)
      : schema_(setup.schema()),
        alignment_(constant_alignment(schema_)),
        value_(divide_up(schema_.size(), sizeof(CacheLine))) {}

  void take(const void* argument) override { std::memcpy(value_.data(), argument, schema_.size()); }
  void* view(std::uint32_t /*task*/) noexcept override { return value_.data(); }

  Operation locate() const override {
    return Operation::of([](const RowCall& call) { return call.source.view; });
  }

  std::string write(ShaderWriter& shader, const std::string& /*type*/) const override {
    if (!shader.is_raw()) return placed(shader, shader.constant_words(schema_));
    std::string value = shader.name("value");
    shader.loads +=
        fmt::format("    {} {} = {};\n", shader.type(schema_), value, placed(shader, shader.constant(schema_)));
    return value;
  }
  [[nodiscard]] bool is_in_constants() const noexcept override { return true; }
  void bind(Recording& recording) override {
    recording.put(std::as_bytes(std::span(value_)).first(round_up(schema_.size(), 4u)), alignment_);
  }

 private:
  virtual std::string placed(ShaderWriter& /*shader*/, std::string constant) const { return constant; }

  Schema schema_;
  std::uint32_t alignment_;
  std::vector<CacheLine> value_;
};

/// Supplies `CurrentTick`.
class TickInput final : public ValueInput {
 public:
  using ValueInput::ValueInput;

  void prepare(const Pass& pass) override {
    const CurrentTick tick{static_cast<std::uint32_t>(pass.world.timeline.tick),
                           static_cast<std::uint32_t>(pass.world.timeline.tick >> 32)};
    take(&tick);
  }
  void bind(Recording& recording) override {
    recording.put_for_tick(TickWords::counting(sizeof(CurrentTick), recording.pass().world.timeline.tick, 1));
  }

 private:
  std::string placed(ShaderWriter& shader, std::string constant) const override {
    return shader.for_tick(std::move(constant));
  }
};

/// Supplies `Resource<T>`.
class ResourceInput final : public Input {
 public:
  explicit ResourceInput(const Setup& setup) : component_(setup.component()) {}

  Operation locate() const override {
    return Operation::of([](const RowCall& call) { return call.source.data[0]; });
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    if (!shader.is_raw()) return shader.address();
    shader.define(type, fmt::format("struct {} {{ {} throng_value; }};\n", type, shader.type(component_)));
    return fmt::format("{}({}({}).value)", type, shader.reference(*component_.schema), shader.address());
  }
  void bind(Recording& recording) override {
    ecs::Coherence& coherence = *recording.pass().world.coherence;
    recording.uses.push_back(coherence.use_resource(component_, Access::read));
    recording.put_address(coherence.resource_address(component_));
  }

 private:
  ecs::ComponentState& component_;
};

}  // namespace

std::unique_ptr<Input> make_component_input(Setup& setup) { return std::make_unique<ComponentInput>(setup); }
std::unique_ptr<Input> make_optional_input(Setup& setup) { return std::make_unique<OptionalInput>(setup); }
std::unique_ptr<Input> make_entity_input(Setup& setup) { return std::make_unique<EntityInput>(setup); }
std::unique_ptr<Input> make_value_input(Setup& setup) { return std::make_unique<ValueInput>(setup); }
std::unique_ptr<Input> make_tick_input(Setup& setup) { return std::make_unique<TickInput>(setup); }
std::unique_ptr<Input> make_resource_input(Setup& setup) { return std::make_unique<ResourceInput>(setup); }

}  // namespace throng::detail::kernel
