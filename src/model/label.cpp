#include "model/label.hpp"

#include <fmt/core.h>

namespace throng::detail {

std::string label(std::string_view kind, std::size_t index, std::string_view name) {
  return name.empty() ? fmt::format("{} {}", kind, index) : fmt::format("{} {} ({})", kind, index, quoted_text(name));
}

std::string subject_of(const Model& model) { return model.name.empty() ? "model" : printable(model.name); }

}  // namespace throng::detail
