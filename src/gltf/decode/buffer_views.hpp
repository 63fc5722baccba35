#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "throng/core/function_ref.hpp"

#include "gltf/io/files.hpp"
#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"

namespace throng::detail::gltf {

/// The bytes of one buffer view, after any decompression.
struct BufferView {
  std::uint32_t index = 0;
  std::string_view bytes;
  std::uint64_t stride = 0;  ///< Zero when elements are packed.
};

/// Gives the bytes behind the file's buffer views. Buffers are read, and views decompressed, when first used. Their
/// bytes live as long as this object.
class BufferViews {
 public:
  BufferViews(const Element& root, std::optional<std::string_view> binary_chunk, Files& files, Budget& budget);

  /// The view that `user` must name in its `bufferView`.
  BufferView of(const Element& user);
  [[nodiscard]] bool is_named_by(const Element& user) const {
    return user.index_into(views_, "bufferView").has_value();
  }

 private:
  /// By index. Failures are kept too: an image's only warns, so the next image would repeat the work.
  using Outcomes = std::map<std::uint32_t, std::variant<std::string, Error>>;

  static std::string_view once(Outcomes& outcomes, std::uint32_t index, FunctionRef<std::string()> make);
  std::string_view buffer_bytes(const Element& buffer);
  std::string_view slice(const Element& range);

  List buffers_;
  List views_;
  std::optional<std::string_view> binary_chunk_;
  Outcomes loaded_buffers_;
  Outcomes decoded_views_;
  Files& files_;
  Budget& budget_;
};

}  // namespace throng::detail::gltf
