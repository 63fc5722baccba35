#pragma once

#include <functional>
#include <map>

#include "kernel/flatten/plan.hpp"

namespace throng::detail::ir::flat {

/// Something that a pointer can lead to.
struct Object {
  enum class Kind : std::uint8_t {
    local,
    parameter,  ///< A parameter's own value, which is in memory at one address for the whole row.
    table,
    given,  ///< Any of the values to which one parameter's operations give pointers.
    function,
    search,
  };
  /// A part that is a copy of something constant, and is never written. Reading it reads the original.
  struct View {
    Extent extent;
    Target source;
  };

  [[nodiscard]] bool is_temporary() const noexcept { return kind == Kind::local || kind == Kind::search; }

  Kind kind = Kind::local;
  Site site = 0;
  std::uint32_t size = 0;
  std::uint32_t number = 0;  ///< Of its parameter, table or function.
  std::uint8_t flags = 0;
  std::string_view name{};
  const Region* birthplace = nullptr;
  Value address = no_value;  ///< Once it is needed. A search has its number here.
  Extent touched{};
  std::vector<View> views{};
  Region entry_loads{};
};

/// Some bytes of an object that are held as one datum, with no memory behind them. The high bits of a narrow one may be
/// anything.
struct Cell {
  std::uint32_t size = 0;
  Datum datum;

  friend bool operator==(const Cell&, const Cell&) = default;
};

/// By offset. A byte that has no cell is undefined, or, in a parameter, as it was when the row began.
using Cells = std::map<std::uint32_t, Cell>;

/// The cells of every object at one point of a kernel. Copies share those that neither has changed.
using State = std::map<ObjectId, std::shared_ptr<Cells>>;

/// Reports what a GPU cannot do, at the instruction that is being flattened.
using Refuse = std::function<void(std::string_view text)>;

/// Keeps the objects of one kernel, and reads and writes the parts of them that are held in cells. A parameter's word
/// is loaded when the row begins if anything reads it, and stored when the row ends if it has changed.
class Objects {
 public:
  Objects(Code& code, std::uint32_t parameter_count, Refuse refuse);

  [[nodiscard]] Object& operator[](ObjectId id) { return all_[id]; }
  /// The id that the next object gets.
  [[nodiscard]] ObjectId end() const noexcept { return static_cast<ObjectId>(all_.size()); }
  ObjectId add(Object object);
  /// The same for what exists once, whatever asks for it.
  ObjectId share(Object object);
  /// A parameter as it is passed, or else the value that it holds.
  ObjectId parameter(std::uint32_t number, bool held, std::uint32_t size, std::uint8_t flags);
  /// The latest object that was made at a site.
  [[nodiscard]] std::optional<ObjectId> find(Site site) const;
  /// Of a parameter or a table, or of the array that holds the part `in_memory` of a local.
  Value address_of(ObjectId id, Extent in_memory = {});

  [[nodiscard]] Datum read(const State& state, ObjectId id, std::uint32_t offset, Type type);
  void write(State& state, ObjectId id, std::uint32_t offset, Type type, Datum datum);

  /// Adds the parameters' loads to the start of the function, and their stores to its end.
  void finish(const State& state);

 private:
  /// As a `u32` whose high bits may be anything. `size` is at most four.
  Value read_bits(const Cells& cells, ObjectId id, std::uint32_t offset, std::uint32_t size);
  Value bits_in(const Cell& cell, std::uint32_t skipped);
  Value initial_bits(ObjectId id, std::uint32_t offset, std::uint32_t size);
  void store_changes(const Cells& cells, ObjectId id);

  Code& code_;
  Refuse refuse_;
  std::uint32_t parameter_count_;
  std::deque<Object> all_;
  std::map<Site, ObjectId> by_site_;
  std::map<std::pair<ObjectId, std::uint32_t>, Value> entry_loads_;
  Region addresses_;
};

/// The largest power of two, up to `most`, that divides `number`.
[[nodiscard]] constexpr std::uint32_t alignment_of(std::uint32_t number, std::uint32_t most) noexcept {
  return (number | most) & (0 - (number | most));
}

/// The value of a type that is held in the low bits of a `u32`.
[[nodiscard]] Value value_in_bits(Code& code, Value bits, Type type);
/// A value of up to 32 bits as a `u32`.
[[nodiscard]] Value bits_of_value(Code& code, Value value);

inline constexpr std::string_view stored_pointer_refusal =
    "this keeps a pointer or a reference in stored data, as a number, or in an array that is indexed at run time, and "
    "a "
    "GPU's pointers cannot be stored; keep an Entity or an index instead";

}  // namespace throng::detail::ir::flat
