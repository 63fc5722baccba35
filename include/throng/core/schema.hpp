#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// The types of number that schemas are built from. A `boolean` is a `Bool`, of four bytes, and a `bool8` is C++'s
/// `bool`. Those from `bool8` on are *narrow*: smaller than a 32-bit word.
enum class Scalar { boolean, int32, uint32, float32, int64, uint64, float64, bool8, int8, uint8, int16, uint16 };

/// A part of a row, in bytes.
struct ByteRange {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// Describes, at run time, a type that both the CPU and the GPU can hold: its fields, their names and their layout,
/// which is C++'s own. Get one from `schema_of<T>()`, or build one with the static functions. Immutable, and cheap to
/// copy.
class Schema {
 public:
  enum class Kind { scalar, vector, quaternion, matrix, enumeration, handle, array, structure };

  struct Member;
  /// One named value of an enumeration.
  struct Enumerator {
    std::string name;
    std::int64_t value = 0;
    friend bool operator==(const Enumerator&, const Enumerator&) = default;
  };

  /// No type is larger than this.
  static constexpr std::uint32_t max_size = 1u << 24;

  [[nodiscard]] static Schema scalar(Scalar type);
  /// `size` is 2, 3 or 4, as are a matrix's `columns` and `rows`.
  [[nodiscard]] static Schema vector(Scalar type, std::uint32_t size);
  /// x, y, z, then w.
  [[nodiscard]] static Schema quaternion(Scalar type = Scalar::float32);
  /// Column by column.
  [[nodiscard]] static Schema matrix(Scalar type, std::uint32_t columns, std::uint32_t rows);
  [[nodiscard]] static Schema enumeration(std::string name, Scalar type, std::vector<Enumerator> enumerators);
  [[nodiscard]] static Schema handle(std::string name);
  [[nodiscard]] static Schema array(const Schema& element, std::uint32_t count);
  /// Lays the members out in order, as a C++ compiler would; their `offset`s are filled in.
  [[nodiscard]] static Schema structure(std::string name, std::vector<Member> members);
  /// Takes the members' own offsets.
  [[nodiscard]] static Schema structure(std::string name, std::vector<Member> members, std::uint32_t size,
                                        std::uint32_t alignment);

  [[nodiscard]] Kind kind() const noexcept;
  /// The declared name, or one such as "vec3" or "float[4]".
  [[nodiscard]] const std::string& name() const noexcept;
  [[nodiscard]] std::uint32_t size() const noexcept;
  [[nodiscard]] std::uint32_t alignment() const noexcept;
  /// Whether any number in it, at any depth, is smaller than a 32-bit word. Only then can its size be no multiple of 4.
  [[nodiscard]] bool has_narrow_numbers() const noexcept;
  /// What a scalar, vector, quaternion, matrix or enumeration is made of.
  [[nodiscard]] Scalar scalar_type() const noexcept;
  /// How many elements a vector, matrix (columns) or array has; zero for other kinds.
  [[nodiscard]] std::uint32_t count() const noexcept;
  /// The element of a type whose `count` is not zero.
  [[nodiscard]] const Schema& element() const;
  /// Of a structure, handle or quaternion, by rising offset.
  [[nodiscard]] std::span<const Member> members() const noexcept;
  [[nodiscard]] std::span<const Enumerator> enumerators() const noexcept;

  /// The bytes of a part named as in C++, such as "shape.corners[2].y".
  [[nodiscard]] ByteRange range_of(std::string_view path) const;

  /// The first way in which `other` differs in names or layout, in words; empty when there is none.
  [[nodiscard]] std::string difference(const Schema& other) const;
  friend bool operator==(const Schema& a, const Schema& b) { return a.difference(b).empty(); }

 private:
  struct Node;
  explicit Schema(Node node);

  std::shared_ptr<const Node> node_;
};

/// One field of a structure. `offset` is in bytes.
struct Schema::Member {
  std::string name;
  Schema type;
  std::uint32_t offset = 0;
};

}  // namespace throng
