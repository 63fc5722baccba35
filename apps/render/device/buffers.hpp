#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "throng/gpu/buffer.hpp"
#include "throng/mirror/transfer.hpp"

namespace throng::apps {

/// A device buffer that holds `values`, of which there is at least one.
template <class T>
[[nodiscard]] Buffer buffer_of(Context& context, std::string name, const std::vector<T>& values) {
  Buffer buffer(context, {.name = std::move(name), .size = values.size() * sizeof(T)});
  upload(buffer, std::as_bytes(std::span(values)));
  return buffer;
}

}  // namespace throng::apps
