#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gltf/decode/buffer_views.hpp"
#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"

namespace throng::detail::gltf {

/// The type of each number in an accessor, with glTF's `componentType` codes.
enum class Component { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

std::size_t size_of(Component component);

/// Describes one typed array of the file, such as the positions of a primitive. Its data is not looked at until it is
/// read.
struct Accessor {
  Element source;
  Component component = Component::float32;
  std::size_t width = 0;  ///< Components an element.
  std::size_t count = 0;
  bool normalized = false;
  const std::string* decoded = nullptr;  ///< Packed elements that stand in for those of its buffer view.
};

/// The range of components an element that one use of an accessor accepts.
struct Widths {
  std::size_t least;
  std::size_t most = least;
};

/// The components of floats, or of glm vectors or matrices, as one array.
template <class T>
std::span<float> floats_of(std::vector<T>& values) {
  return {reinterpret_cast<float*>(values.data()), values.size() * sizeof(T) / sizeof(float)};
}

/// Reads the file's accessors as floats or indices, whatever their component type, stride and sparse part. Each read
/// checks its range and spends its size before it allocates.
class Accessors {
 public:
  Accessors(const Element& root, BufferViews& views, Budget& budget)
      : accessors_(root.list("accessors", "accessor")), views_(views), budget_(budget) {}

  /// The accessor that a member of `user` refers to.
  [[nodiscard]] Accessor get(const Element& user, std::string_view key, Widths widths) const;
  [[nodiscard]] std::optional<Accessor> find(const Element& user, std::string_view key, Widths widths) const;

  /// Every component, one element after another.
  std::vector<float> floats(const Accessor& accessor);
  /// Fails on a component that is negative or not whole.
  std::vector<std::uint32_t> indices(const Accessor& accessor);

  /// The elements as glm vectors or matrices. Components that the accessor lacks are those of `blank`.
  template <class T>
  std::vector<T> elements(const Accessor& accessor, const T& blank = T(0.0f)) {
    const Data data = locate_and_spend(accessor, sizeof(T));
    std::vector<T> result(accessor.count, blank);
    read(accessor, data, floats_of(result).data(), sizeof(T) / sizeof(float));
    return result;
  }

 private:
  /// Elements that are known to lie within their buffer. Null `first` stands for zeros.
  struct Data {
    const char* first = nullptr;
    std::size_t stride = 0;
  };

  /// Checks the accessor's range, then spends what reading it takes.
  Data locate_and_spend(const Accessor& accessor, std::size_t bytes_an_element);
  Data locate(const Element& user, std::size_t count, std::size_t element_bytes, bool may_be_strided);
  template <class Out>
  std::vector<Out> components(const Accessor& accessor);
  template <class Out>
  void read(const Accessor& accessor, Data data, Out* out, std::size_t out_width);

  List accessors_;
  BufferViews& views_;
  Budget& budget_;
};

/// Fails on the first of `floats`, which were read from `accessor`, that is not finite.
void require_finite(const Element& user, std::string_view key, const Accessor& accessor, std::span<const float> floats);

}  // namespace throng::detail::gltf
