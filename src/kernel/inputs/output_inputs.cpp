// Commands and events, which leave a kernel as records in its output.

#include "throng/kernel/events.hpp"

#include "core/fail.hpp"
#include "core/schema/glsl_name.hpp"
#include "kernel/dispatch/recording.hpp"

namespace throng::detail::kernel {
namespace {

using Kind = ecs::OutputRecord::Kind;

/// A provisional entity is the row's own: its generation differs from row to row and from run to run.
constexpr std::string_view spawns_glsl = R"(
uint throng_spawns = 0u;
Entity throng_next_spawn() { return Entity(0x80000000u | throng_spawns++, throng_frame.serial + throng_ordinal); }
)";

constexpr std::string_view commands_glsl = R"(
struct Commands {{ uint unused; }};
bool throng_removing = false;
Entity throng_commanded;
{verbs}
void throng_begin_spawn(Commands commands) {{ throng_give_spawn(commands, throng_next_spawn()); }}
Entity throng_end(Commands commands) {{ return throng_commanded; }}
)";

/// Supplies `Commands`. On the CPU it copies the tasks' command buffers into the run's output.
class CommandsInput final : public Input {
 public:
  explicit CommandsInput(const Setup& setup) { setup.needs.records = setup.needs.output = true; }

  void finish(const Pass& pass) override {
    for (std::size_t task = 0; task < pass.system.tasks.size(); ++task) {
      for (const auto& command : pass.world.commands_of(pass.system, task).commands) add_to_output(pass, command);
    }
  }

  std::string write(ShaderWriter& shader, const std::string& /*type*/) const override {
    shader.define("spawns", spawns_glsl);
    if (!shader.is_raw()) return {};
    const std::pair<Kind, const char*> functions[] = {{Kind::spawn, "give_spawn"},
                                                      {Kind::add, "begin_add"},
                                                      {Kind::set, "begin_set"},
                                                      {Kind::remove, "begin_remove"},
                                                      {Kind::destroy, "destroy"}};
    std::string verbs;
    for (const auto& [kind, function] : functions) {
      verbs += fmt::format(R"(void throng_{}(Commands commands, Entity entity) {{
  throng_commanded = entity;
  throng_removing = {};
{}  words.at[0] = entity.index;
  words.at[1] = entity.generation;
}}
)",
                           function, kind == Kind::remove, shader.open_record(kind, nullptr, 2));
    }
    shader.output_words.command = ShaderWriter::record_words(2);
    shader.define("Commands", fmt::format(commands_glsl, fmt::arg("verbs", verbs)));
    for (ecs::ComponentState* component : shader.commanded) {
      const std::string type = shader.type(*component);
      shader.output_words.component =
          std::max(shader.output_words.component, ShaderWriter::record_words(component->size / 4));
      const bool is_enum = component->schema && component->schema->kind() == Schema::Kind::enumeration;
      const std::string put = is_enum ? glsl_name("throng_put", component->schema->name()) : "throng_put";
      shader.define(
          fmt::format("{} {}", put, type),
          fmt::format("void {}(Commands commands, {} value) {{\n  if (throng_removing) {{\n{}  return;\n  }}\n{}}}\n",
                      put, type, shader.open_record(Kind::type, component, 0),
                      shader.send_record(Kind::value, *component, "value")));
    }
    return "Commands(0u)";
  }

  std::string invoke(ShaderWriter& shader, const Invocation& call) const override {
    if (call.name == "put")
      return shader.send_words(call.verb == "remove" ? Kind::type : Kind::value, call.component, call.words);
    if (call.name == "spawn") {
      return fmt::format(
          "{{ const Entity entity = throng_next_spawn(); {} = entity.index; {} = entity.generation; }}\n{}",
          call.results[0], call.results[1], shader.send_words(Kind::spawn, nullptr, call.results));
    }
    const Kind kind = call.name == "add"      ? Kind::add
                      : call.name == "set"    ? Kind::set
                      : call.name == "remove" ? Kind::remove
                                              : Kind::destroy;
    return shader.send_words(kind, nullptr, call.words);
  }

 private:
  static void add_to_output(const Pass& pass, const ecs::CommandBuffer::Command& command) {
    pass.output->add(static_cast<Kind>(command.verb), command.entity);
    for (std::uint32_t i = 0; i < command.count; ++i) {
      ecs::ComponentState& component = command.typed != nullptr ? pass.world.intern(*command.typed->types[i])
                                                                : pass.world.storage.registry.at(command.ids[i]);
      if (component.kind == ComponentKind::cpu_only) {
        fail(ErrorCode::invalid_argument, "it gives a command with {0}, but {0} has no THRONG_FIELDS declaration",
             component.name);
      }
      const bool has_value = command.verb != ecs::Verb::remove;
      pass.output->add(has_value ? Kind::value : Kind::type, component, has_value ? command.values[i] : nullptr);
    }
  }
};

/// Supplies `Events<T>`. On the CPU each task collects its own, and they join the output in the order of tasks.
class EventsInput final : public Input {
 public:
  explicit EventsInput(const Setup& setup) : component_(setup.component()) {
    setup.needs.records = setup.needs.output = true;
  }

  void prepare(const Pass& pass) override {
    if (by_task_.size() < pass.system.tasks.size()) by_task_.resize(pass.system.tasks.size());
    for (Sent& sent : by_task_) sent.bytes.clear();
  }
  void* view(std::uint32_t task) noexcept override { return &by_task_[task].bytes; }
  void finish(const Pass& pass) override {
    for (const Sent& sent : by_task_) {
      for (std::size_t at = 0; at < sent.bytes.size(); at += component_.size)
        pass.output->add(Kind::event, component_, &sent.bytes[at]);
    }
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    if (!shader.is_raw()) return {};
    shader.output_words.event = std::max(shader.output_words.event, ShaderWriter::record_words(component_.size / 4));
    shader.define(
        type, fmt::format("struct {0} {{ uint unused; }};\nvoid throng_send({0} events, {1} value) {{\n{2}}}\n", type,
                          shader.type(component_), shader.send_record(Kind::event, component_, "value")));
    return type + "(0u)";
  }
  std::string invoke(ShaderWriter& shader, const Invocation& call) const override {
    return shader.send_words(Kind::event, &component_, call.words);
  }

 private:
  struct alignas(64) Sent {
    std::vector<std::byte> bytes;
  };

  ecs::ComponentState& component_;
  std::vector<Sent> by_task_;
};

}  // namespace

std::unique_ptr<Input> make_commands_input(Setup& setup) { return std::make_unique<CommandsInput>(setup); }
std::unique_ptr<Input> make_events_input(Setup& setup) { return std::make_unique<EventsInput>(setup); }

}  // namespace throng::detail::kernel
