#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "kernel/language/text/lexer.hpp"
#include "kernel/language/types.hpp"

namespace throng::detail::kernel {

/// A variable, then the fields and elements that lead to a part of it. An empty step is an index that is not constant.
/// State that lives in no variable, such as the random sequence, has one step that starts with `#`.
using Place = std::vector<std::string>;

/// Whether the two can share a byte.
[[nodiscard]] bool overlap(const Place& a, const Place& b);

struct Effects {
  std::set<Place> reads;
  std::set<Place> writes;
};

/// A translated expression.
struct Value {
  std::string text;
  const Type* type = nullptr;
  Place place;               ///< Empty unless it names part of a variable.
  bool is_writable = false;  ///< Whether that part can change, if only under another name.
  bool is_constant = false;  ///< In GLSL's sense, which calls to our own functions are not.
  std::optional<std::int64_t> integer;
  Effects effects;  ///< Of working it out, which does not include reading `place`.
  /// What can change, and C++ may take this for a name of, as it takes `c ? a : b` for `a` or `b`.
  std::vector<Place> choices;

  /// Takes on the effects of an operand, and of reading it.
  void absorb(const Value& operand);
  void add_choice(const Value& operand);
};

enum class Order {
  unspecified,  ///< Operands and arguments, which C++ compilers evaluate in different orders.
  as_written,   ///< The items between braces.
};

/// Refuses operands of which one changes what another uses.
void check_order(const Token& at, std::span<const Value> operands, Order order);

/// A value that is computed from `operands`, once `check_order` has passed them.
[[nodiscard]] Value combine(const Token& at, std::string text, const Type& type, std::span<const Value> operands,
                            Order order = Order::unspecified);

/// The texts, with commas between them.
[[nodiscard]] std::string comma_list(std::span<const Value> values);

}  // namespace throng::detail::kernel
