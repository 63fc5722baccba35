#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "throng/core/detail/device_operation.hpp"
#include "throng/ecs/entity.hpp"
#include "throng/kernel/detail/carried.hpp"

namespace throng {

/// An entity that a search found, and its key as of the grid's last rebuild.
struct Neighbour {
  Entity entity;
  glm::vec3 position;

  operator Entity() const noexcept { return entity; }
};

/// The same for a search in two dimensions.
struct Neighbour2 {
  Entity entity;
  glm::vec2 position;

  operator Entity() const noexcept { return entity; }
};

/// What a search of `Neighbours<Key, Carried...>` finds: a `Neighbour` or a `Neighbour2`, and copies of its `Carried`
/// components. A structured binding gives the entity, the position, and then those.
template <class Plain, class... Carried>
struct NeighbourWith : Plain {
  template <class T>
  [[nodiscard]] const T& get() const noexcept {
    static_assert((std::is_same_v<T, Carried> + ...) == 1,
                  "name the component once in Neighbours<Key, ...>, after the key");
    return std::get<T>(carried);
  }
  template <std::size_t I>
  [[nodiscard]] const auto& get() const noexcept {
    if constexpr (I == 0) {
      return this->entity;
    } else if constexpr (I == 1) {
      return this->position;
    } else {
      return std::get<I - 2>(carried);
    }
  }

  std::tuple<Carried...> carried;
};

namespace detail::grid {

struct View;

/// One search of a grid on the CPU, which finds its results a batch at a time.
class THRONG_DETAIL_ON_DEVICE(search) Walk {
 public:
  THRONG_DETAIL_ON_DEVICE(search) Walk(const View& view, glm::vec3 centre, float radius) noexcept;

  /// Moves to the first result, or to the one after. False if there is none.
  THRONG_DETAIL_ON_DEVICE(ordered) bool next() noexcept {
    if (++next_ >= found_count_) refill();
    return found_count_ != 0;
  }
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) Neighbour current() const noexcept {
    return {{found_[next_].index, found_[next_].generation}, found_[next_].position};
  }
  /// What is at this offset in the result's record.
  template <class Slot>
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) const Slot& slot(std::uint32_t offset) const noexcept {
    return *reinterpret_cast<const Slot*>(record() + offset);
  }

 private:
  static constexpr std::uint32_t batch = 64;

  /// A `Neighbour` with no default values, so that a search does not start by clearing a batch of them.
  struct Hit {
    std::uint32_t index;
    std::uint32_t generation;
    glm::vec3 position;
    std::uint32_t point;
  };

  [[nodiscard]] const std::byte* record() const noexcept;
  void refill() noexcept;
  bool next_run() noexcept;

  const View* view_;
  glm::vec3 centre_;
  float limit_ = 0;
  std::uint32_t tag_mask_ = 0;
  glm::uvec3 low_{};  // The cells to visit.
  glm::uvec3 size_{};
  std::uint32_t y_ = 0;  // The next line of them.
  std::uint32_t z_ = 0;
  std::uint32_t tag_ = 0;
  std::uint32_t at_ = 0;  // The points left in this line: up to `end_`, then from zero to `wrapped_`.
  std::uint32_t end_ = 0;
  std::uint32_t wrapped_ = 0;
  std::uint32_t next_ = 0;
  std::uint32_t found_count_ = 0;
  std::array<Hit, batch> found_;
};

/// A search as a range, for one pass. It moves on only when it is next asked, so that a loop over it has one copy of
/// the code that does that.
template <class Plain, class... Carried>
class Search {
 public:
  using Found = std::conditional_t<sizeof...(Carried) == 0, Plain, NeighbourWith<Plain, Carried...>>;

  struct Iterator {
    using value_type = Found;
    using difference_type = std::ptrdiff_t;

    Found operator*() const noexcept {
      search->catch_up();
      const Neighbour found = search->walk_.current();
      const Plain plain{found.entity, decltype(Plain::position)(found.position)};
      if constexpr (sizeof...(Carried) == 0) {
        return plain;
      } else {
        return {plain, search->carried(std::index_sequence_for<Carried...>{})};
      }
    }
    Iterator& operator++() noexcept {
      search->catch_up();
      search->is_behind_ = true;
      return *this;
    }
    void operator++(int) noexcept { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const noexcept {
      search->catch_up();
      return !search->has_result_;
    }

    Search* search = nullptr;
  };

  Search(const View& view, const glm::vec3& centre, float radius) noexcept : walk_(view, centre, radius) {}

  [[nodiscard]] Iterator begin() noexcept { return {this}; }
  [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }

 private:
  template <std::size_t... I>
  [[nodiscard]] std::tuple<Carried...> carried(std::index_sequence<I...> /*positions*/) const noexcept {
    return {walk_.slot<CarriedSlot<Carried>>(slot_offset<I, Carried...>).value...};
  }

  void catch_up() noexcept {
    if (is_behind_) has_result_ = walk_.next();
    is_behind_ = false;
  }

  Walk walk_;
  bool is_behind_ = true;
  bool has_result_ = false;
};

}  // namespace detail::grid

/// A kernel's view of a `Grid<Key>`. Any number of threads can search at once.
///
/// The grid keeps copies of the `Carried` components beside its keys, where they are much quicker to read than through
/// `Lookup` or `Before`. Searches then find only the entities that have them all.
template <class Key, class... Carried>
class THRONG_DETAIL_ON_DEVICE(parameter) Neighbours {
 public:
  explicit Neighbours(const detail::grid::View& view) noexcept : view_(&view) {}

  /// The entities whose keys are at most `radius` from `centre`, the searcher's own included, each once and in the same
  /// order on either processor. Loop over them as `Entity`, as `Neighbour`, or as `auto` for what is carried.
  ///
  /// A key or a centre that is not finite is near nothing, and a negative or NaN radius finds nothing.
  [[nodiscard]] detail::grid::Search<Neighbour, Carried...> within(const glm::vec3& centre,
                                                                   float radius) const noexcept {
    return {*view_, centre, radius};
  }
  /// The same in the plane z = 0, which is where 2D keys lie. Loop over them as `Entity` or as `Neighbour2`.
  [[nodiscard]] detail::grid::Search<Neighbour2, Carried...> within(const glm::vec2& centre,
                                                                    float radius) const noexcept {
    return {*view_, glm::vec3(centre, 0.0f), radius};
  }

 private:
  const detail::grid::View* view_;
};

}  // namespace throng

template <class Plain, class... Carried>
struct std::tuple_size<throng::NeighbourWith<Plain, Carried...>>
    : std::integral_constant<std::size_t, 2 + sizeof...(Carried)> {};

template <std::size_t I, class Plain, class... Carried>
struct std::tuple_element<I, throng::NeighbourWith<Plain, Carried...>>
    : std::tuple_element<I, const std::tuple<throng::Entity, decltype(Plain::position), Carried...>> {};
