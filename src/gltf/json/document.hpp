#pragma once

#include <memory>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "gltf/json/element.hpp"

namespace throng::detail::gltf {

/// Parses a file's JSON and owns the tree. It must outlive its elements.
class Document {
 public:
  /// `text` comes from `prepare_json`.
  explicit Document(std::string text);

  [[nodiscard]] Element root() const { return Element(*root_); }

 private:
  std::unique_ptr<nlohmann::json, void (*)(nlohmann::json*)> root_;
};

}  // namespace throng::detail::gltf
