#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ecs/system.hpp"

namespace throng::detail::ecs {

/// Rules act where edges are made, so an entity goes straight to the archetype with its derived components.
struct Rule {
  std::string name;
  ComponentState* derived = nullptr;
  Filter filter;
  std::vector<ComponentId> inputs;  ///< All that its presence and value depend on.
  std::vector<std::byte> initial;   ///< Empty for the type's default.
  std::unique_ptr<System> system;   ///< Computes the value, if the rule does that.
};

/// Adds and removes derived components, as the world's rules say.
void apply_rules(const WorldState& world, ComponentSet& set);

}  // namespace throng::detail::ecs
