#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "gltf/element.hpp"
#include "gltf/files.hpp"
#include "gltf/limits.hpp"

namespace throng::detail::gltf {

struct BufferView {
  std::uint32_t index = 0;
  std::string_view bytes;
  std::uint64_t stride = 0;  ///< Zero when elements are packed.
};

/// Buffers are read, and views decompressed, when first used. Their bytes live as long as this object.
class BufferViews {
 public:
  BufferViews(const Element& root, std::optional<std::string_view> binary_chunk, Files& files, Budget& budget);

  /// The view that `user` must name in its `bufferView`.
  BufferView of(const Element& user);
  [[nodiscard]] bool is_named_by(const Element& user) const {
    return user.index_into(views_, "bufferView").has_value();
  }

 private:
  std::string_view buffer_bytes(const Element& buffer);
  std::string_view slice(const Element& range);

  List buffers_;
  List views_;
  std::optional<std::string_view> binary_chunk_;
  std::map<std::uint32_t, std::string> loaded_buffers_;
  std::map<std::uint32_t, std::string> decoded_views_;
  Files& files_;
  Budget& budget_;
};

}  // namespace throng::detail::gltf
