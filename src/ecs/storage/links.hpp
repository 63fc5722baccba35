#pragma once

#include <vector>

#include "throng/ecs/reference.hpp"

namespace throng::detail::ecs {

/// The graph of one reference component: each holder's target, and each target's holders in the order they were linked,
/// by entity index. An entity is unlinked from both ends before its slot is freed, so a list never mixes the holders of
/// two generations.
class Links {
 public:
  static constexpr std::uint32_t none = Link::none;

  /// What `relink` needs to put a holder back exactly where it was.
  struct Position {
    std::uint32_t holder = none;
    std::uint32_t target = none;
    std::uint32_t next = none;  ///< None for the last holder.
  };

  static std::uint32_t index_of(Entity target) noexcept { return target ? target.index : none; }

  /// Makes room to link the indices below `count`.
  void cover(std::size_t count) {
    if (links_.size() < count) links_.resize(count);
  }

  /// How often a holder has been linked or unlinked.
  [[nodiscard]] std::uint64_t changes() const noexcept { return changes_; }
  [[nodiscard]] const Link* data() const noexcept { return links_.data(); }
  [[nodiscard]] std::uint32_t target(std::uint32_t holder) const noexcept {
    return holder < links_.size() ? links_[holder].target : none;
  }
  [[nodiscard]] std::uint32_t first_holder(std::uint32_t target) const noexcept {
    return target < links_.size() ? links_[target].first_holder : none;
  }
  /// For a holder that has a target. None after the last.
  [[nodiscard]] std::uint32_t next_holder(std::uint32_t holder) const noexcept {
    const Link& link = links_[holder];
    return link.next != links_[link.target].first_holder ? link.next : none;
  }
  [[nodiscard]] Position position(std::uint32_t holder) const noexcept {
    return {holder, target(holder), target(holder) != none ? next_holder(holder) : none};
  }

  /// Makes `holder` the last holder of `to`, which may be none. It stays where it is if that is its target already.
  void link(std::uint32_t holder, std::uint32_t to) noexcept {
    if (target(holder) != to) relink({holder, to, none});
  }
  void relink(const Position& position) noexcept;

  /// Whether `target` is `holder` or leads to it. It takes the shorter of two walks: up from the target, or over all
  /// that leads to the holder. So a chain grows at either end in constant time.
  [[nodiscard]] bool would_cycle(std::uint32_t holder, std::uint32_t target) const noexcept;

 private:
  void unlink(std::uint32_t holder) noexcept;
  [[nodiscard]] std::uint32_t next_below(std::uint32_t root, std::uint32_t at) const noexcept;

  std::vector<Link> links_;
  std::uint64_t changes_ = 0;
};

}  // namespace throng::detail::ecs
