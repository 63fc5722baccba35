#include "gltf/json/warnings.hpp"

#include <algorithm>

namespace throng::detail::gltf {

void Warnings::add_formatted(const Element& where, fmt::string_view format, fmt::format_args arguments) {
  if (const auto known = std::ranges::find(kinds_, format, &Kind::format); known != kinds_.end()) {
    ++known->repeats;
  } else {
    kinds_.push_back({.format = format, .first = where.say(fmt::vformat(format, arguments))});
  }
}

std::vector<std::string> Warnings::lines() const {
  std::vector<std::string> result = alone_;
  for (const Kind& kind : kinds_) {
    result.push_back(kind.repeats == 0 ? kind.first
                                       : fmt::format("{} (and {} more like it)", kind.first, kind.repeats));
  }
  return result;
}

}  // namespace throng::detail::gltf
