#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "gltf/json/element.hpp"

namespace throng::detail::gltf {

/// Collects the faults that did not stop a load, for `GltfOptions::log`. An exporter repeats its mistakes, so each kind
/// is told once, with a count.
class Warnings {
 public:
  /// Warnings with the same `format` are of one kind.
  template <class... Arguments>
  void add(const Element& where, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    add_formatted(where, format, fmt::make_format_args(arguments...));
  }

  /// A warning that is told even if there are others like it.
  void add_alone(std::string line) { alone_.push_back(std::move(line)); }

  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Kind {
    fmt::string_view format;
    std::string first;
    std::size_t repeats = 0;
  };

  void add_formatted(const Element& where, fmt::string_view format, fmt::format_args arguments);

  std::vector<Kind> kinds_;
  std::vector<std::string> alone_;
};

}  // namespace throng::detail::gltf
