#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "throng/ecs/detail/locator.hpp"

namespace throng {

/// What happens to the holders of a reference when its target is destroyed.
enum class OnTargetDestroyed {
  remove_reference,
  destroy_holder,
  refuse,  ///< The target cannot be destroyed unless its holders are destroyed with it.
};

/// How a component behaves as a reference; see `World::add_reference`.
struct ReferenceOptions {
  OnTargetDestroyed on_target_destroyed = OnTargetDestroyed::remove_reference;
  /// For a reference that is no hierarchy, such as whom an entity is chasing. Systems cannot run `Up` along it.
  bool allow_cycles = false;
};

namespace detail::ecs {

/// One entity's part in one reference, as entity indices. The holders of a target form a ring.
struct Link {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t target = none;
  std::uint32_t next = none;
  std::uint32_t previous = none;
  std::uint32_t first_holder = none;
};

}  // namespace detail::ecs

/// The entities whose reference points to one target, in the order they were linked. A range and its own iterator,
/// valid until the world's next structural change.
class Holders {
 public:
  using value_type = Entity;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::input_iterator_tag;
  using reference = Entity;
  using pointer = void;

  Holders() = default;
  Holders(const detail::ecs::Locator& locator, const detail::ecs::Link* links, std::uint32_t first) noexcept
      : locator_(&locator), links_(links), first_(first), at_(first) {}

  [[nodiscard]] Holders begin() const noexcept { return *this; }
  [[nodiscard]] Holders end() const noexcept { return {}; }
  [[nodiscard]] bool empty() const noexcept { return at_ == detail::ecs::Link::none; }

  Entity operator*() const noexcept { return {at_, locator_->slots[at_].generation}; }
  Holders& operator++() noexcept {
    at_ = links_[at_].next == first_ ? detail::ecs::Link::none : links_[at_].next;
    return *this;
  }
  Holders operator++(int) noexcept {
    const Holders before = *this;
    ++*this;
    return before;
  }
  friend bool operator==(const Holders& a, const Holders& b) noexcept { return a.at_ == b.at_; }

 private:
  const detail::ecs::Locator* locator_ = nullptr;
  const detail::ecs::Link* links_ = nullptr;
  std::uint32_t first_ = detail::ecs::Link::none;
  std::uint32_t at_ = detail::ecs::Link::none;
};

}  // namespace throng
