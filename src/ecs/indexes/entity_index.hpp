#pragma once

#include <span>
#include <string>
#include <vector>

#include "ecs/device/coherence.hpp"

namespace throng::detail::ecs {

/// Finds entities by the values of their key components: what an `AnyIndex` refers to. It keeps them sorted by the hash
/// of their key, then the key, then their index, in shards of a few hundred.
///
/// A change only adds its entity to `touched`. A refresh works out the keys of those in parallel, hands the ones that
/// moved to their shards, and merges each shard in parallel. A build is the same with every entity touched, and the
/// order is total, so the result never depends on how it was reached.
class EntityIndex {
 public:
  static constexpr std::size_t max_key_words = 64;

  EntityIndex(Storage& storage, Coherence* coherence, Executor& executor, std::string_view name,
              std::vector<ComponentState*> keys, Filter filter);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const std::vector<ComponentState*>& keys() const noexcept { return keys_; }
  /// Whose coming and going, or values, it depends on.
  [[nodiscard]] const ComponentSet& observed() const noexcept { return observed_; }

  /// Brings it up to date with the entities that were touched, fetching keys if need be.
  void refresh();

  [[nodiscard]] std::span<const Entity> find(std::span<const std::span<const std::byte>> values) const;

  /// Whether the systems now running have declared it.
  bool declared = false;
  TouchedEntities touched;

 private:
  /// One number of a key: which key component has it, and where.
  struct KeyField {
    std::uint32_t key = 0;
    std::uint32_t offset = 0;
    Scalar type = Scalar::uint32;
    std::uint32_t size = 0;
  };
  /// Where one entity stands in the index, and what the present refresh does with it.
  struct Entry {
    std::uint64_t hash = 0;
    std::uint32_t generation = 0;  ///< Zero unless it is in the index.
    std::uint32_t left_shard = 0;
    bool leaves = false;
    bool enters = false;
  };
  struct Item {
    std::uint64_t hash = 0;
    Entity entity;
  };
  /// The entities whose hashes share their low bits, sorted.
  struct Shard {
    std::vector<std::uint64_t> hashes;
    std::vector<Entity> entities;
    std::uint32_t first_arrival = 0;
    std::uint32_t arrivals = 0;
    bool listed = false;
    bool loses = false;
  };

  /// Writes the key's canonical numbers end to end, padded with zeros to whole words, and returns their hash.
  std::uint64_t encode(const std::byte* const* values, std::uint32_t* words) const noexcept;
  [[nodiscard]] int compare_key(std::uint32_t index, const std::uint32_t* words) const noexcept;
  [[nodiscard]] bool before(const Item& a, const Item& b) const noexcept;
  [[nodiscard]] std::uint32_t shard_of(std::uint64_t hash) const noexcept {
    return static_cast<std::uint32_t>(hash & (shards_.size() - 1));
  }

  void start_over();
  void examine(std::uint32_t index) noexcept;
  void distribute();
  void merge(Shard& shard) noexcept;
  void for_each_in_parallel(std::size_t count, std::size_t grain, FunctionRef<void(std::size_t)> visit);

  Storage& storage_;
  Coherence* coherence_;
  Executor& executor_;
  std::string name_;
  std::string label_;
  std::vector<ComponentState*> keys_;
  ComponentSet observed_;
  Filter filter_;  // With the keys.
  std::vector<KeyField> fields_;
  std::size_t key_words_ = 0;

  std::size_t members_ = 0;
  std::vector<Entry> entries_;        // By entity index, as are the words.
  std::vector<std::uint32_t> words_;  // Only for keys that their hash does not stand for.
  std::vector<Shard> shards_;
  std::vector<std::uint32_t> changing_;
  std::vector<Item> arrivals_;
};

}  // namespace throng::detail::ecs
