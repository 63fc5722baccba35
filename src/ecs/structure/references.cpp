#include "ecs/structure/references.hpp"

#include "core/fail.hpp"
#include "ecs/device/fetch.hpp"

namespace throng::detail::ecs {

void require_referable(const ComponentState& component) {
  if (component.entity_offsets.size() != 1) {
    fail(ErrorCode::invalid_argument,
         "{} cannot be a reference: it needs exactly one described Entity field, and has {}", component.name,
         component.entity_offsets.size());
  }
  component.require_by_hand("made a reference");
}

void require_reference(const ComponentState* component, std::string_view name) {
  if (component == nullptr || !component->reference) {
    fail(ErrorCode::invalid_argument, "{} is not a reference; call add_reference<{}>() first", name, name);
  }
}

void require_no_cycle(const ComponentState& reference, const ReferenceOptions& options, const Links& links,
                      Entity holder, Entity target) {
  if (!target || options.allow_cycles || links.target(holder.index) == target.index) return;
  if (links.would_cycle(holder.index, target.index)) {
    fail(ErrorCode::invalid_argument,
         "{} of {} cannot be {}: that would be a cycle; if it is no hierarchy, declare it with allow_cycles",
         reference.name, entity_text(holder), entity_text(target));
  }
}

Links link_holders(Storage& storage, const ComponentState& reference, const ReferenceOptions& options,
                   std::span<const std::uint32_t> first) {
  std::vector<Entity> holders;
  storage.select({&reference.id, 1}, {}, holders);
  Links links;
  if (!holders.empty()) links.cover(storage.entities.capacity());
  const auto placed = [&](std::uint32_t index) {
    return index < storage.entities.capacity() && storage.entities[index].place != nowhere;
  };
  const auto link = [&](std::uint32_t index) {
    const RowAt at = placed(index) ? storage.row_of_entity(index) : RowAt{};
    if (at.chunk == nullptr || !at.chunk->archetype->has(reference.id)) {
      fail(ErrorCode::bad_file, "slot {} is listed as holding {}, and does not", index, reference.name);
    }
    const Entity target = reference.target_in(at.value(at.chunk->archetype->column_of(reference.id)));
    if (target && (!placed(target.index) || storage.entity_at(target.index) != target)) {
      fail(ErrorCode::stale_handle, "{} of {} is {}, which is not alive; a reference must be null or alive",
           reference.name, entity_text(storage.entity_at(index)), entity_text(target));
    }
    require_no_cycle(reference, options, links, storage.entity_at(index), target);
    links.link(index, Links::index_of(target));
  };
  for (const std::uint32_t index : first) link(index);
  for (const Entity holder : holders) link(holder.index);
  return links;
}

void declare_reference(Storage& storage, Coherence* coherence, ComponentState& reference,
                       const ReferenceOptions& options) {
  require_referable(reference);
  if (!reference.reference || (reference.reference->allow_cycles && !options.allow_cycles)) {
    fetch_component(coherence, reference, {}, "add_reference");
    Links links = link_holders(storage, reference, options);
    include(storage.registry.references, reference, true);
    if (!reference.reference) storage.of(reference).links = std::move(links);
  }
  reference.reference = options;
  storage.roles_changed();
}

}  // namespace throng::detail::ecs
