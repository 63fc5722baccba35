#include "shader/diagnostics.hpp"

#include <charconv>
#include <map>

#include <fmt/core.h>

namespace throng::detail {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Each line of `text`, without its indentation, by its "file:line".
std::map<std::string, std::string_view, std::less<>> lines_by_place(std::string_view file, std::string_view text) {
  constexpr std::string_view directive = "#line ";
  std::map<std::string, std::string_view, std::less<>> lines;
  for (std::size_t number = 1; !text.empty();) {
    std::string_view line = take_line(text);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(directive)) {
      lines[fmt::format("{}:{}", file, number++)] = line;
      continue;
    }
    std::from_chars(line.data() + directive.size(), line.data() + line.size(), number);
    const std::size_t open = line.find('"');
    if (open != line.rfind('"')) file = line.substr(open + 1, line.rfind('"') - open - 1);
  }
  return lines;
}

}  // namespace

std::string explain_shader_errors(std::string_view log, std::string_view name, std::string_view text) {
  const auto lines = lines_by_place(name, text);
  std::string report;
  std::string_view quoted;
  while (!log.empty()) {
    const std::string_view message = take_line(log);
    if (message.empty() || message.ends_with(" generated.") || message.ends_with("compilation terminated")) continue;
    report.append(report.empty() ? "" : "\n").append(message);
    const auto line = lines.find(message.substr(0, message.find(": error:")));
    if (line == lines.end() || line->first == quoted) continue;
    report.append("\n    ").append(line->second);
    quoted = line->first;
  }
  return report;
}

}  // namespace throng::detail
