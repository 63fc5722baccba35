#pragma once

#include <memory>

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// Adds and removes derived components, as the world's rules say.
void apply_rules(const Registry& registry, ComponentSet& set);

/// Puts `fresh`, which may be null, in place of the rule of this name, and moves every entity to where the rules now
/// put it. Throws, having changed nothing, for a rule that cannot work.
void replace_rule(Storage& storage, Coherence* coherence, std::string_view name, std::unique_ptr<Rule> fresh);

}  // namespace throng::detail::ecs
