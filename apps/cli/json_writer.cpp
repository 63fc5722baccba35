#include "cli/json_writer.hpp"

#include <utility>

#include "throng/core/text.hpp"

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
  separate();
  write_json_string(value, &write_output);
}

void JsonWriter::numbers(std::span<const float> values) {
  array([&] {
    for (const float value : values) number(value);
  });
}

void JsonWriter::separate() {
  if (std::exchange(after_value_, true)) write_output(",");
}

void JsonWriter::token(std::string_view spelling) {
  separate();
  write_output(spelling);
}

void JsonWriter::nest(std::string_view open, FunctionRef<void()> content, std::string_view close) {
  token(open);
  after_value_ = false;
  content();
  write_output(close);
  after_value_ = true;
}

}  // namespace throng::apps
