#include "anim/shaders.hpp"

#include "throng/mirror/transfer.hpp"

#include "core/fail.hpp"

namespace throng::test {
namespace {

constexpr std::uint32_t probe_spirv[] =
#include "probe.comp.inc"
    ;
constexpr std::uint32_t call_spirv[] =
#include "call.comp.inc"
    ;

}  // namespace

LayerWords::LayerWords(const Layer& layer)
    : clip(layer.clip.value_or(UINT32_MAX)),
      time(static_cast<float>(layer.time)),
      rate(layer.rate),
      weight(layer.weight),
      playing(layer.playing ? 1 : 0),
      wrap(layer.wrap),
      mask(layer.mask.value_or(UINT32_MAX)) {}

std::vector<Sighting> Shaders::probe(RigId rig, const ProbeOptions& options) {
  if (!probe_) probe_.emplace(context_, PipelineOptions{.spirv = probe_spirv});
  std::vector<Sighting> answers(crowd_.view(rig).rows + 5);
  Buffer buffer(context_, {.size = answers.size() * sizeof(Sighting)});
  buffer.fill(0);
  const struct {
    RigView rig;
    SkinnedView skinned;
    DeviceAddress answers;
    std::uint32_t part, vertex, first_vertex, first_row;
  } push{crowd_.view(rig), options.skinner != nullptr ? options.skinner->view() : SkinnedView{},
         buffer.address(), options.part,
         options.vertex,   options.first_vertex,
         options.first_row};
  std::vector<Use> uses(crowd_.uses(rig).begin(), crowd_.uses(rig).end());
  uses.push_back(buffer.use(Access::write));
  if (options.skinner != nullptr) uses.push_back(options.skinner->use());
  probe_->dispatch({.groups = static_cast<std::uint32_t>(answers.size()), .push = bytes_of(push), .uses = uses});
  read_now(buffer, std::as_writable_bytes(std::span(answers)));
  return answers;
}

CallJob Shaders::call(Call call, CallJob job, std::optional<Use> more) {
  const std::uint32_t constants[] = {static_cast<std::uint32_t>(call)};
  const PipelineOptions options{.spirv = call_spirv, .constants = constants};
  const Pipeline& pipeline = calls_.try_emplace(call, context_, options).first->second;
  Buffer buffer(context_, {.size = sizeof job});
  upload(buffer, bytes_of(job));
  const struct {
    CrowdView crowd;
    DeviceAddress job;
  } push{crowd_.view(), buffer.address()};
  const std::span<const Use> of_crowd = crowd_.uses(call < Call::contains ? Access::write : Access::read);
  std::vector<Use> uses(of_crowd.begin(), of_crowd.end());
  uses.push_back(buffer.use(Access::write));
  if (more) uses.push_back(*more);
  pipeline.dispatch({.groups = 1, .push = bytes_of(push), .uses = uses});
  read_now(buffer, writable_bytes_of(job));
  return job;
}

std::optional<std::uint32_t> Shaders::try_call(Call call, const CallJob& job) {
  const Result<CallJob> done = detail::attempt([&] { return this->call(call, job); });
  return done ? std::optional(done.value().word) : std::nullopt;
}

glm::vec4 Shaders::load(DeviceAddress address, Use use) {
  const CallJob job{.index = static_cast<std::uint32_t>(address), .word = static_cast<std::uint32_t>(address >> 32)};
  const glm::mat4x3 floats = call(Call::load, job, use).matrix;
  return {floats[0], floats[1].x};
}

}  // namespace throng::test
