#include "cli/json_writer.hpp"

#include "cli/output.hpp"

namespace throng::apps {

void JsonWriter::document(FunctionRef<void()> content) { nest("{", content, "}\n"); }

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  write_output(":");
  after_value_ = false;
  return *this;
}

void JsonWriter::text(std::string_view value) {
  std::string escaped;
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  token('"' + displayable(escaped) + '"');
}

void JsonWriter::numbers(std::span<const float> values) {
  array([&] {
    for (const float value : values) number(value);
  });
}

void JsonWriter::token(std::string_view spelling) {
  if (after_value_) write_output(",");
  write_output(spelling);
  after_value_ = true;
}

void JsonWriter::nest(std::string_view open, FunctionRef<void()> content, std::string_view close) {
  token(open);
  after_value_ = false;
  content();
  write_output(close);
  after_value_ = true;
}

}  // namespace throng::apps
