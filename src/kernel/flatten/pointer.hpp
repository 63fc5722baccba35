#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/flatten/code.hpp"

namespace throng::detail::ir::flat {

/// An index into `Objects`.
using ObjectId = std::uint32_t;

/// The bytes from `begin` up to `end`.
struct Extent {
  [[nodiscard]] bool empty() const noexcept { return begin >= end; }
  [[nodiscard]] bool overlaps(Extent other) const noexcept {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
  [[nodiscard]] bool contains(Extent other) const noexcept { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] Extent joined(Extent other) const noexcept {
    return empty() ? other : Extent{std::min(begin, other.begin), std::max(end, other.end)};
  }

  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend bool operator==(const Extent&, const Extent&) = default;
};

/// One place to which a pointer may lead. GLSL has no pointers, so the object is known while compiling.
struct Target {
  ObjectId object = 0;
  Extent extent{};  ///< What the pointer may reach of the object.
  std::uint32_t offset = 0;
  Value dynamic = no_value;  ///< A `u32` that adds to the offset.
  bool is_checked = true;    ///< The dynamic offset is known to be in bounds.
  Value address = no_value;  ///< For an object that a parameter gave.
  Value when = no_value;     ///< Whether the pointer leads here. It is true for at most one of its targets.

  friend bool operator==(const Target&, const Target&) = default;
};

/// What is known of a pointer while compiling. With no targets it is null, or else was never given a value.
struct Pointer {
  std::vector<Target> targets{};
  bool nullable = false;

  friend bool operator==(const Pointer&, const Pointer&) = default;
};

/// What an instruction of the typed form has become: a value of flat code, or a pointer.
struct Datum {
  Datum() = default;
  Datum(Value number) noexcept : value(number) {}
  Datum(Pointer place) : pointer(std::make_shared<const Pointer>(std::move(place))) {}

  friend bool operator==(const Datum& a, const Datum& b) {
    return a.pointer && b.pointer ? *a.pointer == *b.pointer : a.pointer == b.pointer && a.value == b.value;
  }

  Value value = no_value;
  std::shared_ptr<const Pointer> pointer;
};

/// A common form for the pointers that meet where control flow joins, in which each of them is a list of plain values.
class PointerShape {
 public:
  /// Places in one object are told apart until there are more than `most_places`, and then become a dynamic offset.
  explicit PointerShape(std::size_t most_places) noexcept : most_places_(most_places) {}

  /// Widens the shape to hold the pointer, and returns whether it had to.
  bool include(const Pointer& pointer);
  /// The values that stand for a pointer that has been included.
  [[nodiscard]] std::vector<Value> split(const Pointer& pointer, Code& code) const;
  [[nodiscard]] Pointer assemble(std::span<const Value> values, Code& code) const;

 private:
  struct Way {
    [[nodiscard]] bool shares_array(const Target& other) const noexcept {
      return object == other.object && extent == other.extent;
    }
    [[nodiscard]] bool holds(const Target& other) const noexcept {
      return shares_array(other) && (is_dynamic || (other.dynamic == no_value && other.offset == offset));
    }

    ObjectId object;
    Extent extent;
    std::uint32_t offset;
    bool is_dynamic;
    bool is_checked;
    bool has_address;
  };

  [[nodiscard]] bool is_certain() const noexcept { return ways_.size() == 1 && !nullable_; }

  std::size_t most_places_;
  std::vector<Way> ways_;
  bool nullable_ = false;
};

/// A target's offset, as one `u32`.
[[nodiscard]] Value whole_offset(const Target& target, Code& code);

}  // namespace throng::detail::ir::flat
