#include "mirror/upload/mover.hpp"

#include "core/containers.hpp"
#include "core/platform.hpp"

namespace throng::detail {
namespace {

/// The least. Most searches are for an address that is no move's target, and in an emptier table those end at once.
constexpr std::size_t buckets_per_move = 4;
constexpr std::uint32_t window_bytes = Window::words * 4;

/// The bytes of the whole words that hold a move's source.
std::uint32_t span_of(const Mover::Move& move) noexcept {
  return round_up(static_cast<std::uint32_t>(move.from % 4) + move.bytes, 4);
}

/// Lists the move of a row that is not whole words, through the scratch words from `packed` on, and advances all three.
void list_bytewise(const Mover::Move& move, std::uint32_t& packed, Window*& gathered,
                   ByteScatter::Run*& runs) noexcept {
  const auto lead = static_cast<std::uint32_t>(move.from % 4);
  const std::uint32_t span = span_of(move);
  for (std::uint32_t done = 0; done < span; done += window_bytes) {
    *gathered++ = {
        .address = move.from - lead + done, .packed = packed + done / 4, .mask = Window::leading((span - done) / 4)};
  }
  for (std::uint32_t done = 0; done < move.bytes; done += ByteScatter::Run::longest) {
    *runs++ = {.address = move.to + done,
               .packed = packed * 4 + lead + done,
               .bytes = std::min(move.bytes - done, ByteScatter::Run::longest)};
  }
  packed += span / 4;
}

}  // namespace

void Mover::grow(std::size_t count) {
  const std::size_t room = std::bit_ceil(moves_.size() + count);
  moves_.reserve(room);
  buckets_.reserve(room * buckets_per_move);
  room_ = room;
}

void Mover::rehash() noexcept {
  buckets_.assign(std::bit_ceil(moves_.size()) * buckets_per_move, 0);
  for (std::uint32_t i = 0; i < composed_; ++i) {
    moves_[i].bucket = bucket_of(moves_[i].to);
    buckets_[moves_[i].bucket] = i + 1;
  }
}

/// The words of 64 bytes start in neighbouring buckets, so a walk along rows misses the cache less often. Rows that
/// share a word start far apart, so that they make no long cluster.
std::uint32_t Mover::home_bucket(DeviceAddress to) const noexcept {
  const auto line = static_cast<std::uint32_t>((to >> 6) * 0x9E3779B97F4A7C15 >> 32);
  const auto scaled = static_cast<std::uint32_t>(std::uint64_t{line} * buckets_.size() >> 32);
  const auto within = static_cast<std::uint32_t>((to >> 2 & 15) + (to & 3) * 67);
  return (scaled + within) & static_cast<std::uint32_t>(buckets_.size() - 1);
}

std::uint32_t Mover::bucket_of(DeviceAddress to) const noexcept {
  const auto last = static_cast<std::uint32_t>(buckets_.size() - 1);
  std::uint32_t bucket = home_bucket(to);
  while (buckets_[bucket] != 0 && moves_[buckets_[bucket] - 1].to != to) bucket = (bucket + 1) & last;
  return bucket;
}

void Mover::compose() noexcept {
  if (buckets_.size() < moves_.size() * buckets_per_move) rehash();
  const std::span<const Move> fresh = std::span(moves_).subspan(composed_);
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    if (i % compose_batch == 0) {
      for (const Move& soon : fresh.subspan(i, std::min(compose_batch, fresh.size() - i))) {
        platform::prefetch(&buckets_[home_bucket(soon.from)]);
        platform::prefetch(&buckets_[home_bucket(soon.to)]);
      }
    }
    Move move = fresh[i];
    if (const std::uint32_t earlier = buckets_[bucket_of(move.from)]; earlier != 0)
      move.from = moves_[earlier - 1].from;
    move.bucket = bucket_of(move.to);
    if (buckets_[move.bucket] == 0) buckets_[move.bucket] = static_cast<std::uint32_t>(++composed_);
    moves_[buckets_[move.bucket] - 1] = move;
  }
  moves_.resize(composed_);
  needs_composing_ = false;
}

std::size_t Mover::plan_group(std::size_t first) {
  constexpr std::uint32_t group_bytes = 32 << 20;
  Group& group = groups_.emplace_back();
  std::uint32_t bytes = 0;
  std::uint32_t count = 0;
  std::size_t end = first;
  for (; end < moves_.size() && bytes < group_bytes; ++end) {
    std::uint32_t span = moves_[end].bytes;
    if (span % 4 != 0) [[unlikely]] {
      span = span_of(moves_[end]);
      group.gathers += divide_up(span, window_bytes);
      group.byte_runs += divide_up(moves_[end].bytes, ByteScatter::Run::longest);
    } else {
      count += divide_up(span, window_bytes);
    }
    bytes += span;
  }
  group.gathers += count;
  group.scatters = count;
  group.scratch = gpu_.allocator.allocate(MemoryKind::device, bytes, "moving rows");
  const std::uint64_t listed = std::uint64_t{group.gathers} + group.scatters + group.byte_runs;
  group.windows = gpu_.allocator.allocate(MemoryKind::host, listed * sizeof(Window), "moving rows");

  auto* gathered = reinterpret_cast<Window*>(group.windows.data());
  Window* scattered = gathered + group.gathers;
  auto* runs = reinterpret_cast<ByteScatter::Run*>(scattered + group.scatters);
  std::uint32_t packed = 0;
  for (const Move move : std::span(moves_).subspan(first, end - first)) {
    if (move.bytes % 4 != 0) [[unlikely]] {
      list_bytewise(move, packed, gathered, runs);
      continue;
    }
    for (std::uint32_t done = 0; done < move.bytes; done += window_bytes) {
      const std::uint32_t mask = Window::leading((move.bytes - done) / 4);
      *gathered++ = {.address = move.from + done, .packed = packed + done / 4, .mask = mask};
      *scattered++ = {.address = move.to + done, .packed = packed + done / 4, .mask = mask};
    }
    packed += move.bytes / 4;
  }
  gpu_.allocator.flush(group.windows.address(), group.windows.size());
  return end;
}

void Mover::replay() {
  if (moves_.empty()) return;
  if (needs_composing_) compose();
  groups_.clear();
  for (std::size_t next = 0; next < moves_.size();) next = plan_group(next);

  gpu_.commands.declare_writing_everything();
  for (const Group& group : groups_) {
    scatter_.record(
        {group.windows.address(), group.scratch.address(), group.gathers, ScatterShader::Direction::gather});
  }
  gpu_.commands.barrier();
  for (const Group& group : groups_) {
    const DeviceAddress windows = group.windows.address() + group.gathers * sizeof(Window);
    scatter_.record({windows, group.scratch.address(), group.scatters, ScatterShader::Direction::scatter});
    byte_scatter_.record({windows + group.scatters * sizeof(Window), group.scratch.address(), group.byte_runs});
  }
  gpu_.commands.barrier();

  gpu_.statistics.rows_moved += moves_.size();
  for (const Move& move : std::span(moves_).first(composed_)) buckets_[move.bucket] = 0;
  // A table that one great batch has left too large would miss the cache for every small one.
  if (buckets_.size() > moves_.size() * buckets_per_move * 16) buckets_.resize(buckets_.size() / 2);
  moves_.clear();
  composed_ = 0;
  groups_.clear();
  released_pages_.clear();
}

void Mover::expect_page() {
  reserve_more(released_pages_, pages_ + 1);
  ++pages_;
}

void Mover::release_page(Allocation page) noexcept {
  --pages_;
  if (!moves_.empty()) released_pages_.push_back(std::move(page));
}

}  // namespace throng::detail
