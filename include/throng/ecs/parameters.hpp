#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <type_traits>

#include "throng/core/detail/device_operation.hpp"
#include "throng/ecs/component.hpp"
#include "throng/ecs/detail/locator.hpp"

// What a system can take besides `T&`, `const T&`, spans of those, `Entity`, `Commands`, `AnyChunk` and `World&`.
namespace throng {

namespace detail::ecs {

/// `T` reads, and `T&` writes.
template <class T>
using Accessed = std::conditional_t<std::is_reference_v<T>, std::remove_reference_t<T>, const T>;

[[noreturn]] void raise_absent(std::string_view component);

}  // namespace detail::ecs

/// Only entities that have all of these.
template <class... Parts>
struct Has {};

/// Only entities that have none of these.
template <class... Parts>
struct Without {};

/// Only entities that have all of these, in chunks where any of them has changed since the system last ran: something
/// else had write access to it, or a row arrived.
template <class... Parts>
struct Changed {};

/// A component that the entity may lack. `Optional<T>` reads it, and `Optional<T&>` writes it.
template <class T>
class THRONG_DETAIL_ON_DEVICE(parameter) Optional {
  using Value = detail::ecs::Accessed<T>;

 public:
  explicit Optional(Value* value) noexcept : value_(value) {}

  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) bool has() const noexcept { return value_ != nullptr; }
  /// Throws unless `has`.
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(held_if_any) Value& get() const {
    if (value_ == nullptr) detail::ecs::raise_absent(detail::ecs::type_of<std::remove_const_t<Value>>.name);
    return *value_;
  }

 private:
  Value* value_;
};

/// The same for a system that runs by chunk: `get` is empty unless `has`.
template <class T>
class Optional<std::span<T>> {
 public:
  explicit Optional(std::span<T> values) noexcept : values_(values) {}

  [[nodiscard]] bool has() const noexcept { return !values_.empty(); }
  [[nodiscard]] std::span<T> get() const noexcept { return values_; }

 private:
  std::span<T> values_;
};

/// One of the world's resources. `Resource<T>` reads it, and `Resource<T&>` writes it.
template <class T>
class THRONG_DETAIL_ON_DEVICE(parameter) Resource {
  using Value = detail::ecs::Accessed<T>;

 public:
  explicit Resource(Value* value) noexcept : value_(value) {}

  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(held) Value& get() const noexcept { return *value_; }
  Value* operator->() const noexcept { return std::addressof(get()); }

 private:
  Value* value_;
};

/// Reads one component of any entity.
template <class T>
class THRONG_DETAIL_ON_DEVICE(parameter) Lookup {
 public:
  Lookup(const detail::ecs::Locator& locator, detail::ecs::Addresses addresses) noexcept
      : locator_(&locator), addresses_(addresses) {}

  /// False for a dead entity too.
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) bool has(Entity entity) const noexcept {
    return find(entity) != nullptr;
  }
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) const T* find(Entity entity) const noexcept {
    return locator_->find<T>(addresses_, entity);
  }
  [[nodiscard]] THRONG_DETAIL_ON_DEVICE(query) const T& get(Entity entity) const {
    const T* value = find(entity);
    if (value == nullptr) detail::ecs::raise_missing(*locator_, entity, detail::ecs::type_of<T>.name);
    return *value;
  }

 private:
  const detail::ecs::Locator* locator_;
  detail::ecs::Addresses addresses_;
};

/// The `T` of the entity that the row's `Reference` points to. Rows with no such reference or no such `T` run too.
template <class Reference, class T>
class Via : public Optional<T> {
 public:
  using Optional<T>::Optional;
};

/// The same, and targets run before their holders, so the system may also write its row's own `T`.
template <class Reference, class T>
class Up : public Optional<T> {
 public:
  using Optional<T>::Optional;
};

}  // namespace throng
