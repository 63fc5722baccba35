#include "throng/scene/animator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "throng/anim/crowd.hpp"

#include "anim/crowd/crowd_faults.hpp"
#include "anim/crowd/crowd_state.hpp"
#include "core/fail.hpp"
#include "kernel/dispatch/recording.hpp"
#include "kernel/glsl/shader_writer.hpp"
#include "scene/actors/layer_conversion.hpp"
#include "scene/snapshot/crowd_attachment.hpp"

namespace throng {

Cue Animator::layer(std::uint32_t index) const {
  if (!crowd_->contains(character_)) return {};
  if (index >= max_layers) {
    detail::fail(ErrorCode::out_of_range, "there is no layer {}; a character has {}", index, max_layers);
  }
  return detail::scene::cue_of(crowd_->layers(character_)[index]);
}

void Animator::set_layer(std::uint32_t index, const Cue& cue) const {
  if (crowd_->contains(character_)) crowd_->set_layer(character_, index, detail::scene::layer_of(cue));
}

void Animator::seek(std::uint32_t index, float time) const {
  if (crowd_->contains(character_)) crowd_->seek(character_, index, time);
}

void Animator::set_rate(std::uint32_t index, float rate) const {
  if (crowd_->contains(character_)) crowd_->set_rate(character_, index, rate);
}

void Animator::set_playing(std::uint32_t index, bool playing) const {
  if (crowd_->contains(character_)) crowd_->set_playing(character_, index, playing);
}

void Animator::set_wrap(std::uint32_t index, Wrap wrap) const {
  if (crowd_->contains(character_)) crowd_->set_wrap(character_, index, wrap);
}

void Animator::set_weight(std::uint32_t index, float weight, float fade_seconds) const {
  if (crowd_->contains(character_)) crowd_->set_weight(character_, index, weight, fade_seconds);
}

std::uint32_t Animator::cross_fade(const Cue& cue, float seconds) const {
  if (!crowd_->contains(character_)) return Cue::none;
  return crowd_->cross_fade(character_, detail::scene::layer_of(cue), seconds);
}

LocalTransform Animator::root_motion() const {
  if (!crowd_->contains(character_)) return {};
  const Transform motion = crowd_->root_motion(character_);
  return {motion.translation, motion.rotation, motion.scale};
}

std::uint32_t Animator::event_count(std::uint32_t event) const {
  std::uint32_t count = 0;
  if (!crowd_->contains(character_)) return count;
  crowd_->each_event(character_, [&](const PassedEvent& passed) {
    if (passed.event == event && passed.leads) count += passed.count;
  });
  return count;
}

std::uint32_t Animator::event_count(std::uint32_t event, float least_weight) const {
  std::uint32_t count = 0;
  if (!crowd_->contains(character_)) return count;
  if (!std::isfinite(least_weight)) {
    detail::fail(ErrorCode::invalid_argument, "the least weight of events is {}; it must be finite", least_weight);
  }
  crowd_->each_event(character_, [&](const PassedEvent& passed) {
    if (passed.event == event && passed.weight > least_weight) count += passed.count;
  });
  return count;
}

void save_with(AnyWorld& world, Crowd& crowd) {
  detail::ecs::WorldAccess& state = detail::ecs::access_of(world);
  state.activity.require_own_thread("add a crowd to snapshots");
  detail::scene::CrowdAttachment::of(state, detail::state_of(crowd)).outlast_scenes();
}

namespace detail::kernel {
namespace {

/// For member.glsl, whose checks fail as the kernel's own do, from a first site on. An entity with no character is no
/// error.
constexpr std::string_view animator_settings_glsl = R"(#define TG_ONE_CHARACTER
#define TG_REPORT(site, value, limit) if (site != tg_site_stale) throng_fault({}u + site, uvec2(value, limit))
)";
constexpr std::string_view control_glsl =
#include "expanded_control.glsl.inc"
    ;
constexpr std::string_view animator_glsl =
#include "animator.glsl.inc"
    ;

/// Reads the argument at the word `next`, and moves that on.
template <class T>
T next_argument(const RowCall& call, std::size_t& next) {
  if constexpr (sizeof(T) < 4) {
    return static_cast<T>(next_argument<std::uint32_t>(call, next));
  } else {
    return call.argument<T>(std::exchange(next, next + sizeof(T) / 4));
  }
}

/// How the interpreter calls a method of the row's `Animator`.
template <class Result, class... Parameters>
Operation animator_operation(Result (Animator::*method)(Parameters...) const) {
  return Operation::of([method](const RowCall& call) {
    [[maybe_unused]] std::size_t next = 0;
    const Animator animator(call.view<Crowd>(), static_cast<const Character*>(call.source.data[0])[call.row()]);
    return std::apply(method, std::tuple{animator, next_argument<std::remove_cvref_t<Parameters>>(call, next)...});
  });
}

/// Gives a kernel its `Animator` parameter: the crowd on the CPU, and the crowd's view and GLSL on the GPU.
class AnimatorInput final : public Input {
 public:
  explicit AnimatorInput(Setup& setup)
      : world_(setup.world), column_(setup.column(&setup.world.intern(ecs::type_of<Character>), Access::read)) {
    setup.needs.exclusive = setup.needs.serial = true;
  }

  void take(const void* argument) override {
    crowd_ = static_cast<Crowd*>(const_cast<void*>(argument));
    attach();
  }
  void prepare(const Pass& /*pass*/) override { attach(); }
  [[nodiscard]] const void* subject() const noexcept override { return crowd_; }
  void* view(std::uint32_t /*task*/) noexcept override { return crowd_; }

  Operation interpret(const OperationName& which) const override {
    using std::uint32_t;
    const std::string_view name = which.name;
    if (name == "layer") return animator_operation(&Animator::layer);
    if (name == "set_layer") return animator_operation(&Animator::set_layer);
    if (name == "seek") return animator_operation(&Animator::seek);
    if (name == "set_rate") return animator_operation(&Animator::set_rate);
    if (name == "set_playing") return animator_operation(&Animator::set_playing);
    if (name == "set_wrap") return animator_operation(&Animator::set_wrap);
    if (name == "set_weight") return animator_operation(&Animator::set_weight);
    if (name == "cross_fade") return animator_operation(&Animator::cross_fade);
    if (name == "root_motion") return animator_operation(&Animator::root_motion);
    if (which.words == 1)
      return animator_operation(static_cast<uint32_t (Animator::*)(uint32_t) const>(&Animator::event_count));
    return animator_operation(static_cast<uint32_t (Animator::*)(uint32_t, float) const>(&Animator::event_count));
  }

  std::string write(ShaderWriter& shader, const std::string& /*type*/) const override {
    shader.type(schema_of<Cue>());
    shader.type(schema_of<LocalTransform>());
    shader.define("Animator's settings", fmt::format(animator_settings_glsl, shader.faults.size()));
    std::ranges::move(character_fault_sites(), std::back_inserter(shader.faults));
    shader.include("control.glsl", control_glsl);
    shader.include("Animator", animator_glsl);
    const std::string head = shader.constant<glm::uvec4>();
    const std::string clocks = shader.constant<glm::uvec4>();
    std::string animator = shader.name("animator");
    shader.loads += fmt::format("    const Animator {} = throng_animator({}, {}, tg_words_at({}, 0u));\n", animator,
                                head, clocks, shader.cell(column_));
    return animator;
  }

  std::string invoke(ShaderWriter& shader, const Invocation& call) const override {
    const Schema word = schema_of<std::uint32_t>();
    const Schema real = schema_of<float>();
    const Schema cue = schema_of<Cue>();
    // Each one's result, and then its parameters, of which a call may leave out the last.
    const std::map<std::string_view, std::vector<Schema>> signatures{{"layer", {cue, word}},
                                                                     {"set_layer", {word, word, cue}},
                                                                     {"seek", {word, word, real}},
                                                                     {"set_rate", {word, word, real}},
                                                                     {"set_playing", {word, word, schema_of<Bool>()}},
                                                                     {"set_wrap", {word, word, word}},
                                                                     {"set_weight", {word, word, real, real}},
                                                                     {"cross_fade", {word, cue, real}},
                                                                     {"root_motion", {schema_of<LocalTransform>()}},
                                                                     {"event_count", {word, word, real}}};
    const std::vector<Schema>& signature = signatures.at(call.name);
    std::string text = fmt::format("throng_{}({}", call.name, call.self);
    std::span<const std::string> words = call.words;
    for (std::size_t i = 1; !words.empty(); ++i) text += ", " + shader.value_of(signature[i], words);
    if (call.results.empty()) return text + ");\n";
    text = fmt::format("{{ const {} result = {});\n", shader.type(signature[0]), text);
    std::vector<std::string> parts;
    ShaderWriter::list_words(signature[0], "result", parts);
    for (std::size_t i = 0; i < parts.size(); ++i) text += fmt::format("{} = {};\n", call.results[i], parts[i]);
    return text + "}\n";
  }

  void bind(Recording& recording) override {
    attach();
    const std::span<const Use> uses = crowd_->uses(Access::write);
    recording.uses.insert(recording.uses.end(), uses.begin(), uses.end());
    for (const glm::uvec4& half : std::bit_cast<std::array<glm::uvec4, 2>>(crowd_->view())) recording.put(half);
  }

 private:
  /// At each run too, since a scene that ends takes its crowd out of the world's snapshots.
  void attach() { scene::CrowdAttachment::of(world_, detail::state_of(*crowd_)); }

  ecs::WorldAccess& world_;
  std::uint32_t column_;
  Crowd* crowd_ = nullptr;
};

}  // namespace

std::unique_ptr<Input> make_animator_input(Setup& setup) { return std::make_unique<AnimatorInput>(setup); }

}  // namespace detail::kernel
}  // namespace throng
