#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <glm/vec3.hpp>
#include <nlohmann/json_fwd.hpp>

namespace throng::test {

using Floats = std::vector<float>;
using Bytes = std::vector<std::uint8_t>;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string base64(std::string_view bytes);
std::string glb_chunk(std::string_view type, std::string_view content);
std::string glb_file(std::string_view chunks);

/// Builds a glTF file. It starts as node 0 with mesh 0: one triangle, in accessor 0 and buffer view 0.
class GltfBuilder {
 public:
  GltfBuilder();
  ~GltfBuilder();

  inline static const std::vector<glm::vec3> triangle{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  inline static const std::string primitive = "/meshes/0/primitives/0";

  /// Puts the value that `json` spells at a JSON pointer, where "-" appends.
  void set(const std::string& pointer, std::string_view json);
  void set(const std::string& pointer, std::size_t number) { set(pointer, std::to_string(number)); }

  /// Each returns the index of what it adds.
  std::size_t add_view(std::string_view bytes);
  template <class T>
  std::size_t add_accessor(std::string_view type, const std::vector<T>& values, bool normalized = false) {
    const int code = std::is_floating_point_v<T> ? 5126 : 5120 + sizeof(T) / 2 * 2 + std::is_unsigned_v<T>;
    return add_accessor(type, bytes_of(values), values.size(), code, normalized);
  }

  template <class T>
  void set_attribute(const std::string& name, std::string_view type, const std::vector<T>& values,
                     bool normalized = false) {
    set(primitive + "/attributes/" + name, add_accessor(type, values, normalized));
  }
  /// Skins node 0 to two new nodes.
  void add_skin();
  /// Gives the primitive `count` morph targets, which displace by the triangle's own positions.
  void add_morph_targets(std::size_t count);
  /// Adds a channel for node 0, with a sampler of its own, to animation 0, "Run".
  void add_channel(std::string_view path, const Floats& times, const Floats& values);

  [[nodiscard]] const std::string& buffer() const { return buffer_; }
  /// The JSON, with `uri` for the buffer.
  [[nodiscard]] std::string text(const std::string& uri) const;
  [[nodiscard]] std::string text() const { return text("data:application/octet-stream;base64," + base64(buffer_)); }
  [[nodiscard]] std::string glb() const;

 private:
  std::size_t add_accessor(std::string_view type, std::string_view bytes, std::size_t components, int code,
                           bool normalized);

  std::unique_ptr<nlohmann::json> json_;
  std::string buffer_;
};

}  // namespace throng::test
