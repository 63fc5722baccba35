#include "ecs/structure/gaps.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/bits.hpp"
#include "core/platform.hpp"
#include "ecs/device/row_mirroring.hpp"
#include "ecs/structure/value_size.hpp"

namespace throng::detail::ecs {
namespace {

/// How many moves have their rows looked up at a time. The misses of a column's copies overlap within so many.
constexpr std::size_t moves_at_hand = 128;

/// Makes moves in the CPU's copies and in the entity table. It writes nothing that other moves read or write, and can
/// be repeated.
void copy_rows(EntityTable& table, const Archetype& archetype, std::span<const RowMove> moves) noexcept {
  struct Found {
    RowAt to;
    RowAt from;
  };
  std::array<Found, moves_at_hand> room;
  Slot* const slots = &table[0];
  for (std::size_t done = 0; done < moves.size(); done += room.size()) {
    const auto found = std::span(room).first(std::min(room.size(), moves.size() - done));
    for (std::size_t i = 0; i < found.size(); ++i) {
      const RowAt from = archetype.at(moves[done + i].from);
      found[i] = {archetype.at(moves[done + i].to), from};
      platform::prefetch(&slots[from.chunk->entities()[from.row].index]);
    }
    // Gaps that are close together are loaded ahead by the processor itself.
    const bool sparse = found.front().to.chunk != found.back().to.chunk;
    for (std::size_t column = 0; column < archetype.columns.size(); ++column) {
      with_value_size(archetype.columns[column].component().size, [&](auto size) {
        const auto value = [&](RowAt at) { return at.chunk->cells[column].data + at.row * size; };
        for (std::size_t i = 0; sparse && i < found.size(); ++i) {
          platform::prefetch(value(found[i].to));
          platform::prefetch(value(found[i].to) + size - 1);
        }
        for (const auto& [to, from] : found) std::memcpy(value(to), value(from), size);
      });
    }
    for (const auto& [to, from] : found) slots[from.chunk->entities()[from.row].index].place = to.place();
  }
}

/// One core can wait for only so many misses at once.
void copy_rows_on_workers(Storage& storage, Executor& executor, const Archetype& archetype,
                          std::span<const RowMove> moves) noexcept {
  constexpr std::size_t task_moves = 512;
  constexpr std::size_t fewest_tasks = 8;
  const auto on_workers = [&] {
    executor.run(static_cast<std::uint32_t>(divide_up(moves.size(), task_moves)), [&](std::uint32_t task) {
      const auto rest = moves.subspan(task * task_moves);
      copy_rows(storage.entities, archetype, rest.first(std::min(rest.size(), task_moves)));
    });
  };
  try {
    moves.size() < fewest_tasks* task_moves ? copy_rows(storage.entities, archetype, moves) : on_workers();
  } catch (...) {
    copy_rows(storage.entities, archetype, moves);
  }
}

}  // namespace

std::span<const RowMove> pair_gaps_rising(const Archetype& archetype, std::span<const std::uint32_t> gaps,
                                          std::span<RowMove> room) noexcept {
  std::uint32_t from = archetype.size - static_cast<std::uint32_t>(gaps.size());
  const auto filled = static_cast<std::size_t>(std::ranges::lower_bound(gaps, from) - gaps.begin());
  std::size_t skipped = filled;
  // No branch depends on which rows survive, since that cannot be predicted.
  for (std::size_t made = 0; made < filled; ++from) {
    room[made] = {.to = gaps[made], .from = from};
    const std::size_t is_gap = skipped < gaps.size() && gaps[skipped] == from ? 1 : 0;
    skipped += is_gap;
    made += 1 - is_gap;
  }
  return room.first(filled);
}

void close_gaps(Storage& storage, Coherence* coherence, Executor& executor, Archetype& archetype, std::size_t count,
                std::span<const RowMove> moves) noexcept {
  for (const RowMove move : moves) archetype.at(move.to).chunk->arrived = storage.clock;
  copy_rows_on_workers(storage, executor, archetype, moves);
  for (std::size_t i = 0; storage.device_slots && i < moves.size(); ++i) {
    const RowAt from = archetype.at(moves[i].from);
    storage.mark_slot(from.chunk->entities()[from.row].index);
  }
  if (archetype.mirrored) mirror_moves(*coherence, archetype, moves);
  const auto were_used = archetype.used_chunks();
  archetype.size -= static_cast<std::uint32_t>(count);
  if (!archetype.mirrored) return;
  for (const auto& chunk : were_used.subspan(archetype.used_chunks().size())) mirror_emptied(*coherence, *chunk);
}

}  // namespace throng::detail::ecs
