#pragma once

#include <cmath>
#include <concepts>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "throng/core/function_ref.hpp"

namespace throng::apps {

/// Streams one line of JSON to standard output, so that a pose of millions of vertices needs no tree in memory.
class JsonWriter {
 public:
  /// Writes an object, whose members `content` gives, and ends the line.
  void document(FunctionRef<void()> content);

  /// Names the value that comes next.
  JsonWriter& key(std::string_view name);

  void object(FunctionRef<void()> content) { nest("{", content, "}"); }
  void array(FunctionRef<void()> content) { nest("[", content, "]"); }
  void text(std::string_view value);
  void boolean(bool value) { token(value ? "true" : "false"); }
  void number(std::integral auto value) { token(fmt::to_string(value)); }
  /// With the fewest digits that read back the same. JSON has no infinity and no NaN, so those are null.
  void number(std::floating_point auto value) { token(std::isfinite(value) ? fmt::to_string(value) : "null"); }
  void numbers(std::span<const float> values);

 private:
  /// Writes the comma that goes before a value, if one does.
  void separate();
  void token(std::string_view spelling);
  void nest(std::string_view open, FunctionRef<void()> content, std::string_view close);

  bool after_value_ = false;
};

}  // namespace throng::apps
