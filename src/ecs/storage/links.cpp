#include "ecs/storage/links.hpp"

namespace throng::detail::ecs {

void Links::unlink(std::uint32_t holder) noexcept {
  Link& link = links_[holder];
  if (link.target == none) return;
  std::uint32_t& first = links_[link.target].first_holder;
  if (first == holder) first = link.next != holder ? link.next : none;
  links_[link.previous].next = link.next;
  links_[link.next].previous = link.previous;
  link.target = none;
}

void Links::relink(const Position& position) noexcept {
  const auto [holder, target, next] = position;
  ++changes_;
  unlink(holder);
  if (target == none) return;
  Link& link = links_[holder];
  std::uint32_t& first = links_[target].first_holder;
  link.target = target;
  if (first == none) {
    first = link.next = link.previous = holder;
    return;
  }
  link.next = next != none ? next : first;
  link.previous = links_[link.next].previous;
  links_[link.previous].next = holder;
  links_[link.next].previous = holder;
  if (next == first) first = holder;
}

/// The entity after `at` in a depth-first walk of all that leads to `root`.
std::uint32_t Links::next_below(std::uint32_t root, std::uint32_t at) const noexcept {
  if (first_holder(at) != none) return first_holder(at);
  for (; at != root; at = target(at)) {
    if (next_holder(at) != none) return next_holder(at);
  }
  return none;
}

bool Links::would_cycle(std::uint32_t holder, std::uint32_t target) const noexcept {
  // If the holder is n steps above the target, more than n entities are at or below the holder.
  for (std::uint32_t above = target, below = holder; above != none && below != none;) {
    if (above == holder) return true;
    above = this->target(above);
    below = next_below(holder, below);
  }
  return false;
}

}  // namespace throng::detail::ecs
