#pragma once

#include <span>
#include <string>
#include <vector>

#include "ecs/world_state.hpp"

namespace throng::detail::ecs {

/// Entities sorted by the hash of their key, then the key, then their index, in shards of a few hundred.
///
/// Changes only `touch` an entity. A refresh works out the keys of those in parallel, hands the ones that moved to
/// their shards, and merges each shard in parallel. A build is the same with every entity touched, and the order is
/// total, so the result never depends on how it was reached.
class IndexCore {
 public:
  static constexpr std::size_t max_key_words = 64;

  IndexCore(WorldState& world, std::string_view name, std::vector<ComponentState*> keys, Filter filter);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const std::vector<ComponentState*>& keys() const noexcept { return keys_; }
  /// Whose coming and going, or values, it depends on.
  [[nodiscard]] const ComponentSet& observed() const noexcept { return observed_; }

  /// Makes room to touch the indices below `count`.
  void cover(std::size_t count);
  void touch(std::uint32_t index) noexcept {
    if (!std::exchange(entries_[index].touched, true)) touched_.push_back(index);
  }
  /// For entities that it has not been told of, as when it is new, there may be no room; but then it starts over.
  void touch_if_built(std::span<const Entity> entities) noexcept {
    if (!valid_) return;
    for (const Entity entity : entities) touch(entity.index);
  }
  void invalidate() noexcept { valid_ = false; }
  void refresh();

  [[nodiscard]] std::span<const Entity> find(std::span<const std::span<const std::byte>> values) const;

  /// Whether the systems now running have declared it.
  bool declared = false;

 private:
  struct Lane {
    std::uint32_t key = 0;
    std::uint32_t offset = 0;
    Scalar type = Scalar::uint32;
  };
  struct Entry {
    std::uint64_t hash = 0;
    std::uint32_t generation = 0;  ///< Zero unless it is in the index.
    std::uint32_t left_shard = 0;
    bool touched = false;
    bool leaves = false;
    bool enters = false;
  };
  struct Item {
    std::uint64_t hash = 0;
    Entity entity;
  };
  struct Shard {
    std::vector<std::uint64_t> hashes;
    std::vector<Entity> entities;
    std::uint32_t first_arrival = 0;
    std::uint32_t arrivals = 0;
    bool listed = false;
    bool loses = false;
  };

  /// Writes the key's canonical words, and returns their hash.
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

  WorldState& world_;
  std::string name_;
  std::string label_;
  std::vector<ComponentState*> keys_;
  ComponentSet observed_;
  Filter filter_;  // With the keys.
  std::vector<Lane> lanes_;
  std::size_t key_words_ = 0;

  bool valid_ = false;
  std::size_t members_ = 0;
  std::vector<Entry> entries_;        // By entity index, as are the words.
  std::vector<std::uint32_t> words_;  // Only for keys that their hash does not stand for.
  std::vector<std::uint32_t> touched_;
  std::vector<Shard> shards_;
  std::vector<std::uint32_t> changing_;
  std::vector<Item> arrivals_;
};

}  // namespace throng::detail::ecs
