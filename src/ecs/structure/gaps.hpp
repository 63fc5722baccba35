#pragma once

#include <span>
#include <vector>

#include "ecs/device/coherence.hpp"
#include "mirror/pages/row_move.hpp"

// Closing many gaps of one archetype at once, column by column, so that their cache misses overlap. A gap is a row
// whose entity has left or ended. All of the archetype's components must be trivial.
namespace throng::detail::ecs {

/// A sync point's rule, which shaders follow too. With `gaps` rising, the k-th gap below the archetype's new size is
/// filled by the k-th surviving row at or above it. Returns the moves, for which `room` is as long as `gaps`.
[[nodiscard]] std::span<const RowMove> pair_gaps_rising(const Archetype& archetype, std::span<const std::uint32_t> gaps,
                                                        std::span<RowMove> room) noexcept;

/// Shortens the archetype by `count` gaps. `moves` fill those among the rows that remain; they share no row, and their
/// sources rise or fall.
void close_gaps(Storage& storage, Coherence* coherence, Executor& executor, Archetype& archetype, std::size_t count,
                std::span<const RowMove> moves) noexcept;

}  // namespace throng::detail::ecs
