#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "throng/model/model.hpp"

#include "core/text.hpp"

namespace throng::detail {

/// How messages name an element: `node 3 ("Hips")`, or `node 3`.
std::string label(std::string_view kind, std::size_t index, std::string_view name = {});

/// How messages name a model.
std::string subject_of(const Model& model);

}  // namespace throng::detail
