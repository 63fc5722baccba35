// Sum, Min, Max and Histogram. Each task or workgroup folds a share of its own, and the shares are folded in their
// order, so no result depends on timing.

#include <limits>
#include <utility>

#include "throng/kernel/reductions.hpp"

#include "core/bits.hpp"
#include "core/fail.hpp"
#include "gpu/built_in_pipeline.hpp"
#include "kernel/dispatch/recording.hpp"
#include "kernel/inputs/exact_sum.hpp"

namespace throng::detail::kernel {
namespace {

constexpr std::uint32_t reduce_spirv[] =
#include "reduce.comp.inc"
    ;
constexpr std::string_view fold_glsl =
#include "fold.glsl.inc"
    ;

constexpr std::string_view exact_sum_glsl =
#include "exact_sum.glsl.inc"
    ;

std::uint32_t identity(Fold how, Word type) {
  if (how == Fold::sum) return 0;
  const float infinity = std::numeric_limits<float>::infinity();
  if (type == Word::float32) return std::bit_cast<std::uint32_t>(how == Fold::min ? infinity : -infinity);
  return (how == Fold::min ? ~0u : 0u) ^ (type == Word::int32 ? 1u << 31 : 0u);
}

/// The base of the reductions: it folds the shares of tasks or workgroups into the resource, and sends that as an
/// event.
class ReductionInput : public Input {
 public:
  ReductionInput(const Setup& setup, Fold how) : component_(setup.component()), how_(how) {
    setup.needs.output = true;
    ecs::for_each_scalar(*component_.schema, [&](std::uint32_t /*offset*/, Scalar type) {
      if (type == Scalar::uint32) types_.push_back(Word::uint32);
      if (type == Scalar::int32) types_.push_back(Word::int32);
      if (type == Scalar::float32) types_.push_back(Word::float32);
    });
    if (types_.size() * 4 != component_.size) {
      fail(ErrorCode::invalid_argument,
           "it reduces into {}, which must hold only 32-bit integers and floats, with no padding", component_.name);
    }
  }

  /// Tasks' shares are a cache line apart.
  void prepare(const Pass& pass) override {
    const std::size_t stride = types_.size() + 16;
    shares_.resize(std::max(pass.system.tasks.size(), std::size_t{1}));
    words_.resize(shares_.size() * stride);
    for (std::size_t task = 0; task < shares_.size(); ++task) {
      shares_[task] = {&words_[task * stride], types_.data()};
      std::ranges::transform(types_, shares_[task].words, [&](Word type) { return identity(how_, type); });
    }
  }
  void* view(std::uint32_t task) noexcept override { return &shares_[task]; }
  void finish(const Pass& pass) override {
    for (const Totals& share : std::span(shares_).subspan(1)) {
      for (std::size_t i = 0; i < types_.size(); ++i) words_[i] = fold(how_, types_[i], words_[i], share.words[i]);
    }
    publish(pass, words_.data());
  }

  void follow(Recording& recording) override {
    const ecs::OutputBuffer& buffer = recording.pass().output->buffer;
    // Only a share for each workgroup depends on how many there are.
    const LiveList* live = by_group_ ? recording.live_list() : nullptr;
    struct {
      DeviceAddress shares, resource, result, groups;
      std::uint32_t words, share_count, how;
      std::array<std::uint32_t, 3> identities;
      std::array<std::uint32_t, 4> types;
      std::uint32_t exact_words;
    } push{scratch_->address(),
           recording.pass().world.coherence->resource_address(component_),
           buffer.host->address() + buffer_offset_,
           live != nullptr ? live->header() + offsetof(LiveList::Header, groups) : 0,
           word_count(),
           share_count_,
           static_cast<std::uint32_t>(how_),
           {identity(how_, Word::uint32), identity(how_, Word::int32), identity(how_, Word::float32)},
           {},
           exact_words_};
    for (std::uint32_t i = 0; i < std::min(word_count(), 64u); ++i)
      push.types[i / 16] |= static_cast<std::uint32_t>(types_[i]) << i % 16 * 2;
    const Use uses[] = {scratch_->use(Access::read), resource_, buffer.host->use(Access::write),
                        live != nullptr ? live->use() : scratch_->use(Access::read)};
    pipeline_->dispatch({.groups = word_count(), .push = bytes_of(push), .uses = uses});
    const TickWords any_output{.offset = offsetof(decltype(push), result), .size = sizeof(push.result)};
    gpu_of(recording.context()).commands.vary({&any_output, 1});
    made_resource_ = false;
  }
  void abandon(const Pass& pass) noexcept override {
    if (std::exchange(made_resource_, false)) pass.world.remove_resource(component_);
  }

 protected:
  [[nodiscard]] std::uint32_t word_count() const noexcept { return static_cast<std::uint32_t>(types_.size()); }

  /// Ends a run on the CPU.
  void publish(const Pass& pass, std::uint32_t* result) const {
    pass.output->add(ecs::OutputRecord::Kind::event, component_, result);
    pass.world.set_resource(component_, result);
  }

  /// Gives the kernel room for `share_count` shares, and readies the pass that follows it.
  void bind_shares(Recording& recording, std::uint32_t share_count) {
    ecs::WorldAccess& world = recording.pass().world;
    pipeline_ = &built_in_pipeline(recording.context(), "reduction", reduce_spirv);
    share_count_ = share_count;
    make_room(scratch_, recording.context(), "reduction", std::uint64_t{share_count} * component_.size);
    if (!world.storage.of(component_).resource) {
      words_.resize(types_.size());
      std::ranges::transform(types_, words_.begin(), [&](Word type) { return identity(how_, type); });
      world.set_resource(component_, words_.data());
      made_resource_ = true;
    }
    // Among the kernel's uses, the resource is flushed before anything is dispatched.
    resource_ = world.coherence->use_resource(component_, Access::write);
    recording.uses.insert(recording.uses.end(), {scratch_->use(Access::write), {resource_.resource, Access::read}});
    buffer_offset_ = recording.pass().output->expect_reduction(component_);
    recording.put_address(scratch_->address());
  }

  ecs::ComponentState& component_;
  Fold how_;
  std::vector<Word> types_;
  std::optional<Buffer> scratch_;
  bool by_group_ = false;
  std::uint32_t exact_words_ = 0;  ///< Of each number, if the shares are together one `ExactSum` for each.

 private:
  std::vector<Totals> shares_;
  std::vector<std::uint32_t> words_;
  const Pipeline* pipeline_ = nullptr;
  Use resource_;
  std::uint32_t share_count_ = 0;
  std::uint32_t buffer_offset_ = 0;
  bool made_resource_ = false;  // For a run that is not recorded yet.
};

/// Supplies `Sum`, `Min` and `Max`, with a share for each workgroup.
class FoldInput final : public ReductionInput {
 public:
  using ReductionInput::ReductionInput;

  /// Whether its result depends on the order of its values.
  [[nodiscard]] bool has_order() const { return how_ == Fold::sum && std::ranges::count(types_, Word::float32) != 0; }

  Operation interpret(const OperationName& /*which*/) const override {
    const auto add = [this](const Source& source, auto word_at) {
      std::uint32_t* const totals = static_cast<Totals*>(source.view)->words;
      for (std::size_t i = 0; i < types_.size(); ++i) totals[i] = fold(how_, types_[i], totals[i], word_at(i));
    };
    if (!has_order()) {
      return Operation::of([add](const RowCall& call) {
        add(call.source, [&](std::size_t i) { return call.argument<std::uint32_t>(i); });
      });
    }
    return {.in_row_order = [add](const Source& source, std::span<const std::uint32_t> words) {
      add(source, [&](std::size_t i) { return words[i]; });
    }};
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    shader.define("fold", fold_glsl);
    if (has_order()) shader.depends_on_order = true;
    std::string totals = shader.name("totals");
    const std::string shares = shader.address();
    const std::string share_count = shader.constant<std::uint32_t>();
    const auto how = static_cast<std::uint32_t>(how_);
    for (std::uint32_t i = 0; i < word_count(); ++i) {
      const auto word = static_cast<std::uint32_t>(types_[i]);
      shader.prologue += fmt::format("  {}[{}] = {}u;\n", totals, i, identity(how_, types_[i]));
      shader.epilogue += fmt::format(R"(  {0}[{1}] = throng_fold_group({2}u, {3}u, {0}[{1}]);
  if (gl_LocalInvocationID.x == 0u) {{
    ThrongWords({4}).at[{1}u * {5} + throng_frame.work.first_group + throng_group()] = {0}[{1}];
  }}
)",
                                     totals, i, how, word, shares, share_count);
    }
    shader.define(totals, fmt::format("uint {}[{}];\n", totals, word_count()));
    if (!shader.is_raw()) return totals;
    std::vector<std::string> words;
    ShaderWriter::list_words(*component_.schema, "value", words);
    shader.define(
        type, fmt::format("struct {0} {{ uint unused; }};\nvoid throng_add({0} reduction, {1} value) {{\n{2}}}\n", type,
                          shader.type(component_), invoke(shader, {.self = totals, .words = words})));
    return type + "(0u)";
  }

  std::string invoke(ShaderWriter& /*shader*/, const Invocation& call) const override {
    std::string text = "if (throng_active) {\n";
    for (std::uint32_t i = 0; i < word_count(); ++i) {
      text += fmt::format("  {0}[{1}] = throng_fold({2}u, {3}u, {0}[{1}], {4});\n", call.self, i,
                          static_cast<std::uint32_t>(how_), static_cast<std::uint32_t>(types_[i]), call.words[i]);
    }
    return text + "}\n";
  }

  void bind(Recording& recording) override {
    by_group_ = true;
    bind_shares(recording, recording.groups());
    recording.put(recording.groups());
  }
};

/// Supplies a `Sum` that has floats under `exact_floats`, with an `ExactSum` for each number. All workgroups add to the
/// same ones, by way of shared memory if there is room.
class ExactSumInput final : public ReductionInput {
 public:
  explicit ExactSumInput(const Setup& setup) : ReductionInput(setup, Fold::sum) { exact_words_ = sizeof(ExactSum) / 4; }

  /// Tasks' sums are a cache line apart.
  void prepare(const Pass& pass) override {
    sums_.assign(std::max(pass.system.tasks.size(), std::size_t{1}) * stride(), {});
  }
  void* view(std::uint32_t task) noexcept override { return &sums_[task * stride()]; }
  void finish(const Pass& pass) override {
    std::array<std::uint32_t, max_folded_numbers> result{};
    for (std::size_t i = 0; i < types_.size(); ++i) {
      for (std::size_t at = i + stride(); at < sums_.size(); at += stride()) sums_[i].add(sums_[at]);
      result[i] = types_[i] == Word::float32 ? sums_[i].rounded() : sums_[i].number[0];
    }
    publish(pass, result.data());
  }
  Operation interpret(const OperationName& /*which*/) const override {
    return Operation::of([this](const RowCall& call) {
      ExactSum* const sums = &call.view<ExactSum>();
      for (std::size_t i = 0; i < types_.size(); ++i) {
        const auto word = call.argument<std::uint32_t>(i);
        types_[i] == Word::float32 ? sums[i].add_float(word) : sums[i].add_at(0, word);
      }
    });
  }

  std::string write(ShaderWriter& shader, const std::string& /*type*/) const override {
    shader.define("exact sums",
                  fmt::format("{}THRONG_DEFINE_ADD_AT(throng_add_at, ThrongWords(sums).at)\n", exact_sum_glsl));
    const std::string sums = shader.address();
    const std::uint32_t words = word_count() * exact_words_;
    std::string name = shader.name("sums");
    std::string target = fmt::format("ThrongWords({}).at", sums);
    std::string text;
    if (shader.take_shared_words(words)) {
      const std::string local = name + "_words";
      const std::string each =
          fmt::format("  for (uint i = gl_LocalInvocationID.x; i < {}u; i += gl_WorkGroupSize.x)", words);
      text = fmt::format("shared uint {}[{}];\n", local, words);
      shader.prologue += fmt::format("{} {}[i] = 0u;\n  barrier();\n", each, local);
      shader.epilogue += fmt::format(R"(  barrier();
{0} {{
    throng_add_at({1}, i / 11u * 11u, i % 11u, uvec2({2}[i], 0u), false);
    if (i % 11u == 10u && {2}[i] != 0u) atomicOr({3}[i], {2}[i]);
  }}
)",
                                     each, sums, local, target);
      target = local;
    }
    shader.define(name, text + fmt::format(R"(THRONG_DEFINE_ADD_AT({0}_add_at, {1})
void {0}(uint number, bool is_float, uint bits) {{
  const uvec3 digits = is_float ? throng_digits_of(bits) : uvec3(bits, 0u, 0u);
  {0}_add_at(uvec2(0u), number * 11u, digits.z, digits.xy, is_float && bits >= 0x80000000u);
  if (is_float && throng_infinities_of(bits) != 0u) atomicOr({1}[number * 11u + 10u], throng_infinities_of(bits));
}}
)",
                                           name, target));
    return name;
  }
  std::string invoke(ShaderWriter& /*shader*/, const Invocation& call) const override {
    std::string text = "if (throng_active) {\n";
    for (std::uint32_t i = 0; i < word_count(); ++i)
      text += fmt::format("  {}({}u, {}, {});\n", call.self, i, types_[i] == Word::float32, call.words[i]);
    return text + "}\n";
  }

  void bind(Recording& recording) override {
    bind_shares(recording, exact_words_);
    scratch_->fill(0);
  }

 private:
  [[nodiscard]] std::size_t stride() const noexcept { return types_.size() + 2; }

  std::vector<ExactSum> sums_;
};

/// Supplies `Histogram`. Integer sums have no order, so all workgroups add to one share. They count in shared memory
/// first, if it is small.
class HistogramInput final : public ReductionInput {
 public:
  explicit HistogramInput(const Setup& setup) : ReductionInput(setup, Fold::sum) {
    if (std::ranges::any_of(types_, [](Word type) { return type != Word::uint32; })) {
      fail(ErrorCode::invalid_argument, "its histogram {} must hold only std::uint32_t", component_.name);
    }
  }

  Operation interpret(const OperationName& /*which*/) const override {
    return Operation::of([count = word_count()](const RowCall& call) {
      const auto bin = call.argument<std::uint32_t>();
      if (bin >= count) raise_bad_bin(bin, count);
      call.view<Totals>().words[bin] += call.argument<std::uint32_t>(1);
    });
  }

  std::string write(ShaderWriter& shader, const std::string& type) const override {
    std::string bins = fmt::format("ThrongWords({}).at", shader.address());
    std::string text;
    if (shader.take_shared_words(word_count())) {
      const std::string local = shader.name("bins");
      const std::string each =
          fmt::format("  for (uint i = gl_LocalInvocationID.x; i < {}u; i += gl_WorkGroupSize.x)", word_count());
      text = fmt::format("shared uint {}[{}];\n", local, word_count());
      shader.prologue += fmt::format("{} {}[i] = 0u;\n  barrier();\n", each, local);
      shader.epilogue += fmt::format("  barrier();\n{0} {{\n    if ({1}[i] != 0u) atomicAdd({2}[i], {1}[i]);\n  }}\n",
                                     each, local, bins);
      bins = local;
    }
    text += fmt::format(R"(struct {0} {{ uint unused; }};
void throng_add({0} histogram, uint bin, uint count) {{
  if (bin >= {1}u) {{
    {2}
  }} else if (throng_active) {{
    atomicAdd({3}[bin], count);
  }}
}}
void throng_add({0} histogram, uint bin) {{ throng_add(histogram, bin, 1u); }}
)",
                        type, word_count(),
                        shader.fault({.text = fmt::format("it counted into bin $2, past the {} bins of {}",
                                                          word_count(), component_.name)},
                                     "bin"),
                        bins);
    shader.define(type, text);
    return type + "(0u)";
  }
  std::string invoke(ShaderWriter& /*shader*/, const Invocation& call) const override {
    return fmt::format("throng_add({}, {});\n", call.self, fmt::join(call.words, ", "));
  }

  void bind(Recording& recording) override {
    bind_shares(recording, 1);
    scratch_->fill(0);
  }
};

}  // namespace

void raise_bad_bin(std::uint32_t bin, std::size_t count) {
  fail(ErrorCode::out_of_range, "it counted into bin {} of a histogram that has {}", bin, count);
}

std::unique_ptr<Input> make_sum_input(Setup& setup) {
  auto folded = std::make_unique<FoldInput>(setup, Fold::sum);
  if (setup.world.exact_floats && setup.needs.interpreted && folded->has_order())
    return std::make_unique<ExactSumInput>(setup);
  return folded;
}
std::unique_ptr<Input> make_min_input(Setup& setup) { return std::make_unique<FoldInput>(setup, Fold::min); }
std::unique_ptr<Input> make_max_input(Setup& setup) { return std::make_unique<FoldInput>(setup, Fold::max); }
std::unique_ptr<Input> make_histogram_input(Setup& setup) { return std::make_unique<HistogramInput>(setup); }

}  // namespace throng::detail::kernel
