#include "kernel/dispatch/live_list.hpp"

#include "core/bits.hpp"
#include "gpu/built_in_pipeline.hpp"

namespace throng::detail::kernel {
namespace {

constexpr std::uint32_t live_list_spirv[] =
#include "live_list.comp.inc"
    ;

}  // namespace

void LiveList::list_stretches(ecs::Coherence& coherence, std::span<ecs::Archetype* const> archetypes) {
  constexpr std::size_t stretch_words = 6;
  stretches_.reserve(coherence.context(), archetypes.size() * stretch_words);
  const std::vector<std::uint32_t>& words = stretches_.draft();
  std::uint32_t first_item = 0;
  for (const ecs::Archetype* archetype : archetypes) {
    const auto items = static_cast<std::uint32_t>(archetype->used_chunks().size());
    stretches_.add(archetype->is_lent() ? coherence.rows.size_address(*archetype)
                                        : stretches_.address() + words.size() * 4 + 8);
    for (const std::uint32_t word : {archetype->size, first_item, items, archetype->shift}) stretches_.add_word(word);
    first_item += items;
  }
  stretches_.publish(coherence.context());
}

void LiveList::update(ecs::Coherence& coherence, const Source& source) {
  if (source_version_ == source.version && rows_version_ == coherence.rows.version()) return;
  Context& context = coherence.context();
  if (pipeline_ == nullptr) pipeline_ = &built_in_pipeline(context, "work list", live_list_spirv);
  if (source_version_ != source.version) {
    source_version_ = 0;
    list_stretches(coherence, source.archetypes);
    const std::uint64_t words = std::uint64_t{source.items} * source.item_words + source.numbers;
    make_room(buffer_, context, "work list", sizeof(Header) + words * 4);
  }
  const struct {
    DeviceAddress from, to, header, stretches;
    std::uint32_t stretch_count, items, item_words, numbers;
  } push{source.words.address(),
         items(),
         header(),
         stretches_.address(),
         static_cast<std::uint32_t>(source.archetypes.size()),
         source.items,
         source.item_words,
         source.numbers};
  const Use uses[] = {source.words.use(), stretches_.use(), coherence.rows.use_counts(Access::read),
                      buffer_->use(Access::write)};
  pipeline_->dispatch(
      {.groups = divide_up(std::max(source.items, source.numbers), 128), .push = bytes_of(push), .uses = uses});
  source_version_ = source.version;
  rows_version_ = coherence.rows.version();
}

}  // namespace throng::detail::kernel
