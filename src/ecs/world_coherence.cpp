// What a world tells of its two sides, and how it reads without waiting.
#include "throng/ecs/any_world.hpp"
#include "throng/gpu/trace.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "ecs/attachments.hpp"
#include "ecs/coherence.hpp"
#include "ecs/fetch.hpp"
#include "ecs/scheduler.hpp"
#include "mirror/mirror.hpp"

namespace throng {

using namespace detail::ecs;
using detail::fail;

detail::Tracer& detail::tracer_of(AnyWorld& world, TracerTag /*tag*/) noexcept {
  return ecs::state_of(world).scheduler->tracer();
}

WorldStatistics AnyWorld::statistics() const noexcept {
  return state_->coherence ? state_->coherence->statistics : WorldStatistics{};
}

std::vector<WaitInfo> AnyWorld::waits() const {
  return state_->coherence ? state_->coherence->waits.all() : std::vector<WaitInfo>();
}

void AnyWorld::set_strict(bool strict) noexcept {
  if (state_->coherence) state_->coherence->waits.strict = strict;
}

std::vector<ComponentId> AnyWorld::lost_components() const {
  state_->require_own_thread("list lost components");
  std::vector<ComponentId> lost;
  if (!state_->coherence || !state_->coherence->notice_loss()) return lost;
  for (std::size_t number = 0; number < state_->registry.size(); ++number) {
    if (state_->registry[number].lost) lost.push_back(state_->registry[number].id);
  }
  for (const detail::Attachment* attachment : state_->attachments->all()) {
    const detail::Mirror* mirror = attachment->mirror;
    const auto ahead = [mirror](std::uint32_t page) { return mirror->ahead(*mirror->find_page(page)); };
    if (mirror == nullptr || std::ranges::none_of(mirror->resident_pages(), ahead)) continue;
    state_->storage->cover(state_->registry.size() + 1);
    lost.push_back(state_->registry.define_tag(detail::printable(attachment->label)).id);
  }
  return lost;
}

AnyValues AnyWorld::values(ComponentId component, const Filter& filter) {
  state_->require_own_thread("make a request");
  state_->check(filter);
  ComponentState& known = state_->registry.at(component);
  if (!known.schema) {
    fail(ErrorCode::invalid_argument, "{} cannot be requested: it has no THRONG_FIELDS declaration", known.name);
  }
  if (!state_->coherence) {
    fail(ErrorCode::invalid_state, "{} cannot be requested from a world with no context; get never waits there",
         known.name);
  }
  return AnyValues(state_->coherence->source(known, filter));
}

void AnyWorld::prefetch(ComponentId component, const Filter& filter) {
  state_->require_own_thread("prefetch");
  state_->check(filter);
  const ComponentState& known = state_->registry.at(component);
  Fetch fetch(*state_);
  fetch.want(known, filter);
  fetch.want_resource(known);
  fetch.send();
}

}  // namespace throng
