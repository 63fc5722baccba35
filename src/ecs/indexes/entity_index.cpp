#include "ecs/indexes/entity_index.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/bits.hpp"
#include "core/containers.hpp"
#include "core/fail.hpp"
#include "core/schema/scalar.hpp"
#include "core/worker_scope.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/schema/schema_layout.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::size_t usual_shard = 256;
constexpr std::size_t fullest_shard = 1024;
/// `mix` is one to one, so a key of this many words is its hash.
constexpr std::size_t hashed_words = 2;

template <class Real>
void encode_real(const std::byte* value, std::byte* to) noexcept {
  Real real;
  std::memcpy(&real, value, sizeof(real));
  if (real == 0) real = 0;
  if (std::isnan(real)) real = std::numeric_limits<Real>::quiet_NaN();
  std::memcpy(to, &real, sizeof(real));
}

template <class Unsigned>
void encode_bool(const std::byte* value, std::byte* to) noexcept {
  Unsigned flag;
  std::memcpy(&flag, value, sizeof(flag));
  flag = flag != 0 ? 1 : 0;
  std::memcpy(to, &flag, sizeof(flag));
}

}  // namespace

EntityIndex::EntityIndex(Storage& storage, Coherence* coherence, Executor& executor, std::string_view name,
                         std::vector<ComponentState*> keys, Filter filter)
    : storage_(storage),
      coherence_(coherence),
      executor_(executor),
      name_(name),
      label_(fmt::format("index '{}'", name)),
      keys_(std::move(keys)),
      filter_(std::move(filter)) {
  if (keys_.empty()) fail(ErrorCode::invalid_argument, "index '{}' needs at least one key", name);
  if (keys_.size() > max_key_words) {
    fail(ErrorCode::limit_exceeded, "index '{}' has {} keys, and {} is the limit", name, keys_.size(), max_key_words);
  }
  std::uint32_t key_bytes = 0;
  for (std::uint32_t key = 0; key < keys_.size(); ++key) {
    if (!keys_[key]->schema) {
      fail(ErrorCode::invalid_argument, "index '{}': {} has no fields to compare; declare it with THRONG_FIELDS", name,
           keys_[key]->name);
    }
    filter_.with.push_back(keys_[key]->id);
    for_each_scalar(*keys_[key]->schema, [&](std::uint32_t offset, Scalar type) {
      fields_.push_back({key, offset, type, size_of(type)});
      key_bytes += size_of(type);
    });
  }
  key_words_ = words_for(key_bytes);
  if (key_words_ > max_key_words) {
    fail(ErrorCode::limit_exceeded, "index '{}' has a key of {} bytes, and {} is the limit", name, key_bytes,
         max_key_words * 4);
  }
  for (const ComponentId id : filter_.with) include(observed_, storage.registry.at(id), true);
  for (const ComponentId id : filter_.without) include(observed_, storage.registry.at(id), true);
}

std::uint64_t EntityIndex::encode(const std::byte* const* values, std::uint32_t* words) const noexcept {
  words[key_words_ - 1] = 0;
  auto* to = reinterpret_cast<std::byte*>(words);
  for (const auto [key, offset, type, size] : fields_) {
    const std::byte* value = values[key] + offset;
    if (type == Scalar::float32) {
      encode_real<float>(value, to);
    } else if (type == Scalar::float64) {
      encode_real<double>(value, to);
    } else if (type == Scalar::boolean) {
      encode_bool<std::uint32_t>(value, to);
    } else if (type == Scalar::bool8) {
      encode_bool<std::uint8_t>(value, to);
    } else {
      copy_value(to, value, size);
    }
    to += size;
  }
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < key_words_; i += 2) {
    hash = mix(hash, words[i] | (i + 1 < key_words_ ? std::uint64_t{words[i + 1]} << 32 : 0));
  }
  return hash;
}

/// For keys whose hashes are equal.
int EntityIndex::compare_key(std::uint32_t index, const std::uint32_t* words) const noexcept {
  return key_words_ > hashed_words ? std::memcmp(&words_[index * key_words_], words, key_words_ * 4) : 0;
}

bool EntityIndex::before(const Item& a, const Item& b) const noexcept {
  if (a.hash != b.hash) return a.hash < b.hash;
  const int order = words_.empty() ? 0 : compare_key(a.entity.index, &words_[b.entity.index * key_words_]);
  return order != 0 ? order < 0 : a.entity.index < b.entity.index;
}

void EntityIndex::for_each_in_parallel(std::size_t count, std::size_t grain, FunctionRef<void(std::size_t)> visit) {
  const auto task = [&](std::uint32_t number) {
    const WorkerScope scope;
    for (std::size_t i = number * grain; i < std::min(count, (number + 1) * grain); ++i) visit(i);
  };
  if (count <= grain) return task(0);
  executor_.run(static_cast<std::uint32_t>(divide_up(count, grain)), task);
}

void EntityIndex::refresh() {
  // An archetype that has its keys is never lent to the device, so an index that nothing has touched is still right.
  if (touched.complete && touched.indices().empty() &&
      std::ranges::all_of(keys_, [](const ComponentState* key) { return key->pages_ahead == 0; }))
    return;
  storage_.catch_up(label_);
  if (Fetch fetch{coherence_}) {
    for (const ComponentState* key : keys_) fetch.want(*key, filter_);
    fetch.run(label_);
  }
  if (touched.complete && touched.indices().empty()) return;
  const std::size_t most = shards_.size() * fullest_shard;
  const bool crowded =
      members_ + touched.indices().size() > most && storage_.count(filter_.with, filter_.without) > most;
  // If a step fails, the next refresh starts over.
  if (!std::exchange(touched.complete, false) || crowded) start_over();
  if (entries_.size() < storage_.slot_count) {
    if (key_words_ > hashed_words) words_.resize(storage_.slot_count * key_words_);
    entries_.resize(storage_.slot_count);
  }
  const std::span<const std::uint32_t> indices = touched.indices();
  for_each_in_parallel(indices.size(), 4096, [&](std::size_t i) { examine(indices[i]); });
  distribute();
  for_each_in_parallel(changing_.size(), 16, [this](std::size_t i) { merge(shards_[changing_[i]]); });
  for (const std::uint32_t index : indices) entries_[index].leaves = false;
  touched.clear();
  touched.complete = true;
}

void EntityIndex::start_over() {
  touched.clear();
  touched.cover(storage_.slot_count);
  entries_.clear();
  storage_.for_each_chunk(filter_.with, filter_.without, [this](const Chunk& chunk) {
    for (const Entity entity : chunk.live_entities()) touched.touch(entity.index);
  });
  members_ = 0;
  shards_.clear();
  shards_.resize(std::bit_ceil(touched.indices().size() / usual_shard));
  changing_.reserve(shards_.size());
}

void EntityIndex::examine(std::uint32_t index) noexcept {
  Entry& entry = entries_[index];
  const Slot slot = storage_.slots[index];
  const RowAt at = slot.place != nowhere ? storage_.at(slot.place) : RowAt{};
  entry.left_shard = shard_of(entry.hash);
  entry.leaves = entry.generation != 0;
  entry.enters = at.chunk != nullptr && at.chunk->archetype->matches(filter_.with, filter_.without);
  if (!entry.enters) {
    entry.generation = 0;
    return;
  }
  std::array<const std::byte*, max_key_words> values;
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    values[key] = at.value(at.chunk->archetype->column_of(keys_[key]->id));
  }
  std::array<std::uint32_t, max_key_words> words;
  const std::uint64_t hash = encode(values.data(), words.data());
  if (entry.generation == slot.generation && entry.hash == hash && compare_key(index, words.data()) == 0) {
    entry.leaves = entry.enters = false;
    return;
  }
  entry.hash = hash;
  entry.generation = slot.generation;
  if (!words_.empty()) std::copy_n(words.data(), key_words_, &words_[index * key_words_]);
}

void EntityIndex::distribute() {
  changing_.clear();
  const auto change = [this](std::uint32_t number) -> Shard& {
    if (!std::exchange(shards_[number].listed, true)) changing_.push_back(number);
    return shards_[number];
  };
  for (const std::uint32_t index : touched.indices()) {
    const Entry& entry = entries_[index];
    if (entry.leaves) change(entry.left_shard).loses = true;
    if (entry.enters) ++change(shard_of(entry.hash)).arrivals;
    members_ = members_ + (entry.enters ? 1 : 0) - (entry.leaves ? 1 : 0);
  }
  std::uint32_t total = 0;
  for (const std::uint32_t number : changing_) {
    Shard& shard = shards_[number];
    reserve_more(shard.hashes, shard.arrivals);
    reserve_more(shard.entities, shard.arrivals);
    shard.first_arrival = total;
    total += std::exchange(shard.arrivals, 0);
  }
  arrivals_.resize(total);
  for (const std::uint32_t index : touched.indices()) {
    const Entry& entry = entries_[index];
    if (!entry.enters) continue;
    Shard& shard = shards_[shard_of(entry.hash)];
    arrivals_[shard.first_arrival + shard.arrivals++] = {entry.hash, {index, entry.generation}};
  }
}

void EntityIndex::merge(Shard& shard) noexcept {
  const auto put = [&](std::size_t at, const Item& item) {
    shard.hashes[at] = item.hash;
    shard.entities[at] = item.entity;
  };
  const auto item_at = [&](std::size_t at) { return Item{shard.hashes[at], shard.entities[at]}; };
  std::size_t kept = shard.loses ? 0 : shard.entities.size();
  for (std::size_t at = kept; at < shard.entities.size(); ++at) {
    if (!entries_[shard.entities[at].index].leaves) put(kept++, item_at(at));
  }
  const std::span<Item> arrivals = std::span(arrivals_).subspan(shard.first_arrival, shard.arrivals);
  std::ranges::sort(arrivals, [this](const Item& a, const Item& b) { return before(a, b); });
  shard.hashes.resize(kept + arrivals.size());
  shard.entities.resize(kept + arrivals.size());
  for (std::size_t left = arrivals.size(); left > 0;) {
    const std::size_t at = kept + left - 1;
    put(at, kept > 0 && before(arrivals[left - 1], item_at(kept - 1)) ? item_at(--kept) : arrivals[--left]);
  }
  shard.arrivals = 0;
  shard.listed = shard.loses = false;
}

std::span<const Entity> EntityIndex::find(std::span<const std::span<const std::byte>> values) const {
  if (values.size() != keys_.size()) {
    fail(ErrorCode::invalid_argument, "index '{}' has {} keys, not {}", name_, keys_.size(), values.size());
  }
  std::array<const std::byte*, max_key_words> starts;
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    keys_[key]->require_bytes(values[key].size());
    starts[key] = values[key].data();
  }
  std::array<std::uint32_t, max_key_words> words;
  const std::uint64_t hash = encode(starts.data(), words.data());
  const Shard& shard = shards_[shard_of(hash)];
  const auto same_hash = std::ranges::equal_range(shard.hashes, hash);
  const std::span<const Entity> candidates(shard.entities.data() + (same_hash.begin() - shard.hashes.begin()),
                                           same_hash.size());
  if (words_.empty()) return candidates;
  return std::ranges::equal_range(candidates, 0, {},
                                  [&](Entity entity) { return compare_key(entity.index, words.data()); });
}

}  // namespace throng::detail::ecs
