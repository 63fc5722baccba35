#include "ecs/snapshot/renamed_components.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "ecs/schema/load_options.hpp"

namespace throng::detail::ecs {
namespace {

enum class Likeness {
  none,
  weak,  ///< As any two tags are alike, or two structs of one `value`.
  strong,
};

template <class Parts>
bool names_are_among(const Parts& some, const Parts& all) {
  return std::ranges::all_of(some, [&](const auto& part) {
    return std::ranges::any_of(all, [&](const auto& other) { return other.name == part.name; });
  });
}

Likeness likeness(const Payload::Component& saved, const ComponentState& known) {
  if (saved.kind != known.kind) return Likeness::none;
  if (!saved.schema) return saved.kind == ComponentKind::tag ? Likeness::weak : Likeness::none;
  const Schema& old = *saved.schema;
  const Schema& now = *known.schema;
  if (old.kind() != now.kind() || !names_are_among(old.members(), now.members()) ||
      !names_are_among(old.enumerators(), now.enumerators())) {
    return Likeness::none;
  }
  if (old.members().size() + old.enumerators().size() > 1) return Likeness::strong;
  if (old.members().empty()) return Likeness::none;
  const Schema::Member& only = old.members().front();
  if (only.name != "value" && only.type.kind() != Schema::Kind::handle) return Likeness::strong;
  return now.members().size() == 1 && now.members().front().type == only.type ? Likeness::weak : Likeness::none;
}

}  // namespace

void refuse_renamed_components(const Storage& storage, const Payload& payload, const LoadOptions& options) {
  std::set<std::string_view> old_names(payload.unused_names.begin(), payload.unused_names.end());
  for (const Payload::Component& saved : payload.components) {
    const std::string* renamed = new_name_of(options, saved.name);
    old_names.insert(renamed != nullptr ? *renamed : saved.name);
  }
  std::vector<const ComponentState*> newcomers;
  for (const ComponentState& known : storage.registry.all()) {
    if (known.scope && !old_names.contains(known.name)) newcomers.push_back(&known);
  }
  for (const Payload::Component& saved : payload.components) {
    if (storage.registry.find(saved.name) != nullptr || drops(options, saved.name) ||
        new_name_of(options, saved.name) != nullptr) {
      continue;
    }
    for (const ComponentState* known : newcomers) {
      const Likeness alike = likeness(saved, *known);
      // Format 1 does not say what the saving world knew, so there any unused component is a newcomer.
      const auto& stored = storage.of(*known);
      const bool awaited = payload.version > 1 && stored.archetypes.empty() && !stored.resource;
      if (alike == Likeness::none || (alike == Likeness::weak && !awaited)) continue;
      fail(ErrorCode::unsupported,
           "it holds {0}, which this world does not know, and not {1}, which looks like it; {2}; or call "
           "component<{0}>() first if the program has both",
           saved.name, known->name, rename_or_drop(saved.name, known->name));
    }
  }
}

}  // namespace throng::detail::ecs
