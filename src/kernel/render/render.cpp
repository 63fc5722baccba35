#include "throng/kernel/render.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "kernel/dispatch/work_list.hpp"
#include "kernel/render/render_terms.hpp"

namespace throng {
namespace detail::kernel {

/// The state behind a `RenderSystem`. It keeps on the device the list that render.glsl reads: where the pages of the
/// matching archetypes are.
class RenderState {
 public:
  RenderState(AnyWorld& world, const RenderQuery& query, Filter filter)
      : world_(ecs::access_of(world)),
        label_(fmt::format("render system '{}'", query.name)),
        filter_(std::move(filter)) {
    const std::vector<RenderTerm> terms = render_terms(query);
    if (!world_.coherence) fail(ErrorCode::invalid_state, "{} needs a world that was made with a context", label_);
    world_.storage.registry.check(filter_);
    stamp_ = stamp_of(terms);
    faults_ = world_.coherence->transfers.gpu.faults.open(
        label_, {{ErrorCode::invalid_argument,
                  "a shader was built for other components or another version of Throng, and was given no instances; "
                  "generate the accessors and compile it again"}});
    for (const RenderTerm& term : terms) {
      if (term.schema != nullptr) longest_term_ = std::max<std::size_t>(longest_term_, term.schema->size());
      if (term.schema != nullptr && *term.schema == schema_of<Entity>()) {
        terms_.push_back({});
        continue;
      }
      const ComponentId id = term.schema != nullptr ? world.component(*term.schema) : world.tag(term.name);
      terms_.push_back({&world_.storage.registry.at(id)});
      if (term.optional) continue;
      if (std::ranges::count(filter_.without, id) > 0) {
        fail(ErrorCode::invalid_argument, "{} reads {}, which its filter excludes", label_, term.name);
      }
      filter_.with.push_back(id);
    }
  }

  RenderBatch prepare() {
    if (world_.activity.iterating != 0) {
      fail(ErrorCode::invalid_state,
           "{} cannot be prepared while a system or finalizer is iterating; do it between steps, or in a system that "
           "takes World&",
           label_);
    }
    const TraceSpan span(world_.coherence->transfers.gpu.tracer, TraceKind::system, label_);
    world_.storage.catch_up(label_);
    archetypes_.clear();
    world_.storage.for_each_match(filter_.with, filter_.without,
                                  [this](ecs::Archetype& archetype) { archetypes_.push_back(&archetype); });
    uses_.clear();
    use_columns(*world_.coherence, archetypes_, terms_, uses_);
    // Only now, since the first use of a column gives it its addresses.
    if (layout_ != LayoutVersion::of(world_)) publish_list();
    uses_.push_back(list_.use());
    return {.count = count_, .address = list_.address() + owner_words * 4, .uses = uses_};
  }

 private:
  static constexpr std::size_t owner_words = 4;  // ThrongInstancesOwner.

  void publish_list() {
    constexpr std::size_t header_words = 2;
    constexpr std::size_t run_words = 4;
    layout_ = {};
    count_ = 0;
    std::vector<std::uint32_t>& words = list_.draft();
    words.resize(header_words + run_words * archetypes_.size());
    for (std::size_t i = 0; i < archetypes_.size(); ++i) {
      const ecs::Archetype& archetype = *archetypes_[i];
      const std::uint32_t run[] = {count_, archetype.shift, static_cast<std::uint32_t>(words.size() * 4)};
      std::ranges::copy(run, &words[header_words + run_words * i]);
      count_ += archetype.size;
      for (const auto& chunk : archetype.used_chunks()) {
        for (const ColumnUse& term : terms_) list_.add(page_for(*world_.coherence, *chunk, term));
      }
    }
    words[0] = count_;
    words[1] = static_cast<std::uint32_t>(archetypes_.size());
    // Shaders load from the list in place of a run or a value that is not there.
    words.resize(std::max({words.size(), header_words + run_words, longest_term_ / 4}));
    const DeviceAddress faults = faults_->address();
    const std::uint32_t owner[owner_words] = {static_cast<std::uint32_t>(faults),
                                              static_cast<std::uint32_t>(faults >> 32), stamp_};
    words.insert(words.begin(), std::begin(owner), std::end(owner));
    list_.publish(world_.coherence->context());
    layout_ = LayoutVersion::of(world_);
  }

  ecs::WorldAccess& world_;
  std::string label_;
  Filter filter_;
  std::vector<ColumnUse> terms_;
  std::vector<ecs::Archetype*> archetypes_;
  std::vector<Use> uses_;
  UploadedWords list_{"instance list"};
  std::shared_ptr<FaultSource> faults_;
  std::uint32_t stamp_ = 0;
  std::size_t longest_term_ = 0;  // In bytes.
  LayoutVersion layout_;
  std::uint32_t count_ = 0;
};

}  // namespace detail::kernel

RenderSystem::RenderSystem(AnyWorld& world, const RenderQuery& query, const Filter& filter)
    : state_(std::make_unique<detail::kernel::RenderState>(world, query, filter)) {}

RenderSystem::RenderSystem(RenderSystem&&) noexcept = default;
RenderSystem& RenderSystem::operator=(RenderSystem&&) noexcept = default;
RenderSystem::~RenderSystem() = default;

RenderBatch RenderSystem::prepare() { return state_->prepare(); }

}  // namespace throng
