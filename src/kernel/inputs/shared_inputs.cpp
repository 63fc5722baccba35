// Array and Rows: data that is not the world's, read by key or changed by integer atomics.

#include "throng/ecs/any_world.hpp"
#include "throng/kernel/rows.hpp"

#include "core/fail.hpp"
#include "db/database_state.hpp"
#include "db/table_core.hpp"
#include "kernel/dispatch/recording.hpp"
#include "kernel/inputs/array_state.hpp"

namespace throng::detail::kernel {
namespace {

/// The base of the inputs of arrays and tables. Its GLSL type must have `uvec2 throng_element(type, key)`, which is
/// null for a bad key.
class SharedInput : public Input {
 public:
  explicit SharedInput(const Setup& setup) : schema_(setup.schema()), writes_(setup.parameter.writes) {
    setup.needs.exclusive |= writes_;
  }

  /// `element`, or else what tells which keys are good.
  std::string invoke(ShaderWriter& shader, const Invocation& call) const override {
    if (call.name == "size") return fmt::format("{} = throng_size({});\n", call.results[0], call.self);
    const std::string key = fmt::format("{}({})", key_type(), fmt::join(call.words, ", "));
    if (call.name == "contains")
      return fmt::format("{} = uint(throng_contains({}, {}));\n", call.results[0], call.self, key);
    return fmt::format(
        "{{ const {0} key = {1};\n{2} = throng_element({3}, key);\nif (throng_is_null({2})) {{ {4} {2} = {5}; }} }}\n",
        key_type(), key, call.results[0], call.self, bad_key_fault(shader, call.self), shader.spare(schema_.size()));
  }

 protected:
  [[nodiscard]] virtual std::string_view key_type() const noexcept = 0;
  /// The statement that reports `key`, which is bad.
  virtual std::string bad_key_fault(ShaderWriter& shader, std::string_view source) const = 0;

  /// The mark comes first, since a kernel that throws keeps what it wrote.
  void prepare_mirror(const Pass& pass, Mirror& mirror, std::uint32_t rows) const {
    ecs::fetch_pages(pass.world.coherence, mirror, mirror.resident_pages(), pass.system.label);
    if (writes_) mark_rows(mirror, rows);
  }
  void bind_mirror(Recording& recording, Mirror& mirror) const {
    recording.uses.push_back(mirror.use(writes_ ? Access::write : Access::read));
    recording.put_address(mirror.address());
    recording.put(mirror.page_shift());
  }

  void write_raw_operations(ShaderWriter& shader, const std::string& type) const {
    const std::string_view key = key_type();
    const std::string fault = bad_key_fault(shader, "source");
    if (!writes_) {
      const std::string value = shader.type(schema_);
      // The load is made for a bad key too, as mirror.glsl explains.
      return shader.define("get " + type,
                           fmt::format(R"({0} throng_get({1} source, {2} key) {{
  const uvec2 at = throng_element(source, key);
  {0} value = {3}(throng_is_null(at) ? source.root : at).value;
  if (throng_is_null(at)) {{
    {4}
    value = {5};
  }}
  return value;
}}
)",
                                       value, type, key, shader.reference(schema_), fault, GlslTypes::zero(schema_)));
    }
    // Its type is needed only to be refused, as a field's offset in it would not be that of a word.
    if (schema_.size() % 4 != 0) shader.type(schema_);
    const std::string find =
        fmt::format("  const uvec2 at = throng_element(source, key);\n  if (throng_is_null(at)) {{\n    {}\n", fault);
    const std::string no_field = shader.fault(
        {.text = fmt::format("it used a field at byte $2, which is not in a {}", schema_.name())}, "field.offset");
    std::string text;
    for (const Scalar scalar : {Scalar::uint32, Scalar::int32}) {
      const Schema number = Schema::scalar(scalar);
      for (const std::string_view operation : {"Add", "Min", "Max", "Or", "And"}) {
        const std::string name = fmt::format("throng_atomic_{:c}{}", operation[0] | 0x20, operation.substr(1));
        text += fmt::format(
            "void {0}({1} source, {2} key, ThrongField_{3} field, {3} value) {{\n{4}  }} else if (field.offset % 4u "
            "!= 0u || field.offset >= {7}u) {{\n    {8}\n  }} else if (throng_active) {{\n"
            "    atomic{5}({6}(throng_offset(at, field.offset)).value, value);\n  }}\n}}\n",
            name, type, key, number.name(), find, operation, shader.reference(number), schema_.size(), no_field);
        if (schema_ != number) continue;
        text += fmt::format(
            "void {0}({1} source, {2} key, {3} value) {{ {0}(source, key, ThrongField_{3}(0u), value); }}\n", name,
            type, key, number.name());
      }
    }
    shader.define("atomics " + type, text);
  }

  Schema schema_;
  bool writes_;
};

/// Supplies `Rows<T>`, from a table.
class RowsInput final : public SharedInput {
 public:
  explicit RowsInput(const Setup& setup) : SharedInput(setup), attachments_(setup.world.attachments) {}

  void take(const void* argument) override {
    table_ = &core_of(*static_cast<const AnyTable*>(argument));
    database_lifetime_ = table_->database.lifetime;
    attachments_.add(table_->attachment);
  }
  [[nodiscard]] const void* subject() const noexcept override { return table_; }

  void prepare(const Pass& pass) override {
    note_use();
    prepare_mirror(pass, table_->mirror, UINT32_MAX);
  }
  void* view(std::uint32_t /*task*/) noexcept override { return &table_->front; }

  Operation interpret(const OperationName& which) const override {
    if (which.name == "contains")
      return Operation::of(
          [](const RowCall& call) { return call.view<const AnyTable>().contains(call.argument<Row>()); });
    return Operation::of(
        [](const RowCall& call) { return call.view<const AnyTable>().peek_bytes(call.argument<Row>()).data(); });
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    shader.type(schema_of<Row>());
    shader.define(type, fmt::format(R"(struct {0} {{ uvec2 root; uint shift; }};
uvec2 throng_element({0} rows, Row row) {{
  return throng_find_handle(ThrongTable(rows.root, rows.shift, {1}u), row.index, row.generation);
}}
bool throng_contains({0} rows, Row row) {{ return !throng_is_null(throng_element(rows, row)); }}
)",
                                    type, schema_.size()));
    if (shader.is_raw()) write_raw_operations(shader, type);
    const std::string root = shader.address();
    return fmt::format("{}({}, {})", type, root, shader.constant<std::uint32_t>());
  }
  void bind(Recording& recording) override {
    note_use();
    bind_mirror(recording, table_->mirror);
  }

 private:
  [[nodiscard]] std::string_view key_type() const noexcept override { return "Row"; }
  std::string bad_key_fault(ShaderWriter& shader, std::string_view /*source*/) const override {
    return shader.fault(
        {ErrorCode::stale_handle,
         fmt::format("it used row $2:$3, which is dead or is not of its table of {}; ask contains first",
                     schema_.name())},
        "key.index", "key.generation");
  }

  void note_use() {
    if (database_lifetime_.expired())
      fail(ErrorCode::stale_handle, "its table of {} has gone with its database; remove the system first",
           schema_.name());
    attachments_.note_use(table_->attachment);
  }

  ecs::Attachments& attachments_;
  TableCore* table_ = nullptr;
  std::weak_ptr<const void> database_lifetime_;
};

/// Supplies `Array<T>`, from a `SharedArray`.
class ArrayInput final : public SharedInput {
 public:
  explicit ArrayInput(const Setup& setup) : SharedInput(setup), world_(setup.world) {}

  void take(const void* argument) override {
    array_ = state_of(*static_cast<const AnyArray*>(argument));
    if (!array_) fail(ErrorCode::stale_handle, "it was given an array that has been moved from");
    if (&array_->living_world() != &world_)
      fail(ErrorCode::invalid_argument, "{} belongs to another world", array_->mirror.name());
  }
  void drop() noexcept override { array_.reset(); }
  [[nodiscard]] const void* subject() const noexcept override { return array_.get(); }

  void prepare(const Pass& pass) override {
    pass.world.attachments.note_use(array_->attachment);
    prepare_mirror(pass, array_->mirror, array_->size);
    pages_ = {array_->pages.data(), array_->size, array_->mirror.page_shift(), array_.get()};
  }
  void* view(std::uint32_t /*task*/) noexcept override { return &pages_; }

  Operation interpret(const OperationName& which) const override {
    if (which.name == "size")
      return Operation::of([](const RowCall& call) { return call.view<const ArrayPages>().size; });
    return Operation::of([size = schema_.size()](const RowCall& call) {
      return call.view<const ArrayPages>().element(call.argument<std::uint32_t>(), size);
    });
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    shader.define(type, fmt::format(R"(struct {0} {{ uvec2 root; uint shift; uint count; }};
uvec2 throng_element({0} array, uint index) {{
  const uvec2 page = throng_page(array.root, index >> array.shift);
  return index < array.count ? throng_offset(page, (index & ((1u << array.shift) - 1u)) * {1}u) : uvec2(0);
}}
uint throng_size({0} array) {{ return array.count; }}
)",
                                    type, schema_.size()));
    if (shader.is_raw()) write_raw_operations(shader, type);
    const std::string root = shader.address();
    const std::string shift = shader.constant<std::uint32_t>();
    return fmt::format("{}({}, {}, {})", type, root, shift, shader.constant<std::uint32_t>());
  }
  void bind(Recording& recording) override {
    recording.pass().world.attachments.note_use(array_->attachment);
    if (!array_->mirror.attached()) {
      array_->mirror.attach(recording.context());
      mark_rows(array_->mirror, array_->size);
    }
    bind_mirror(recording, array_->mirror);
    recording.put(array_->size);
  }

 private:
  [[nodiscard]] std::string_view key_type() const noexcept override { return "uint"; }
  std::string bad_key_fault(ShaderWriter& shader, std::string_view source) const override {
    return shader.fault(
        {.text = fmt::format("it used index $2, past the end of an array of {} that has $3", schema_.name())}, "key",
        fmt::format("{}.count", source));
  }

  const ecs::WorldAccess& world_;
  std::shared_ptr<ArrayState> array_;
  ArrayPages pages_;
};

}  // namespace

std::unique_ptr<Input> make_array_input(Setup& setup) { return std::make_unique<ArrayInput>(setup); }
std::unique_ptr<Input> make_rows_input(Setup& setup) { return std::make_unique<RowsInput>(setup); }

}  // namespace throng::detail::kernel

namespace throng {

void save_with(AnyWorld& world, AnyTable& table) {
  detail::ecs::WorldAccess& state = detail::ecs::access_of(world);
  state.activity.require_own_thread("add a table to snapshots");
  state.attachments.add(detail::core_of(table).attachment);
}

}  // namespace throng
