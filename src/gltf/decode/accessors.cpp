#include "gltf/decode/accessors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace throng::detail::gltf {
namespace {

// Nothing that a model holds is a MAT2 or a MAT3.
constexpr std::pair<std::string_view, std::size_t> accessor_types[] = {
    {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};

Component component_of(const Element& element) {
  const std::uint64_t code = element.whole("componentType");
  if (code < static_cast<unsigned>(Component::int8) || code > static_cast<unsigned>(Component::float32)) {
    element.fail("componentType is {}, not one from 5120 to 5126", code);
  }
  return static_cast<Component>(code);
}

/// Calls `call` with a value of the component's type.
template <class Call>
auto with_type(Component component, Call call) {
  switch (component) {
    case Component::int8:
      return call(std::int8_t{});
    case Component::uint8:
      return call(std::uint8_t{});
    case Component::int16:
      return call(std::int16_t{});
    case Component::uint16:
      return call(std::uint16_t{});
    case Component::int32:
      return call(std::int32_t{});
    case Component::uint32:
      return call(std::uint32_t{});
    case Component::float32:
      break;
  }
  return call(float{});
}

template <class Out, class In>
Out convert_component(const Accessor& accessor, In value) {
  if constexpr (std::is_integral_v<Out>) {
    if constexpr (std::is_signed_v<In>) {
      const auto number = static_cast<double>(value);
      if (!(number >= 0 && number <= std::numeric_limits<Out>::max() && number == std::floor(number))) {
        accessor.source.fail("it holds {}, which is not an index", number);
      }
    }
    return static_cast<Out>(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_integral_v<In>) {
    constexpr auto largest = static_cast<float>(std::numeric_limits<In>::max());
    return accessor.normalized ? std::max(static_cast<float>(value) / largest, -1.0f) : static_cast<float>(value);
  } else {
    return value;
  }
}

template <class Out>
void convert_elements(const Accessor& accessor, const char* first, std::size_t stride, std::size_t count, Out* out,
                      std::size_t out_width) {
  const std::size_t width = std::min(accessor.width, out_width);
  with_type(accessor.component, [&](auto value) {
    for (std::size_t element = 0; element < count; ++element) {
      for (std::size_t i = 0; i < width; ++i) {
        if (first != nullptr) std::memcpy(&value, first + element * stride + i * sizeof value, sizeof value);
        out[element * out_width + i] = convert_component<Out>(accessor, value);
      }
    }
  });
}

}  // namespace

std::size_t size_of(Component component) {
  return with_type(component, [](auto value) { return sizeof value; });
}

Accessor Accessors::get(const Element& user, std::string_view key, Widths widths) const {
  const Element source = user.follow(accessors_, key);
  const std::size_t width = source.choice("type", accessor_types);
  if (width < widths.least || width > widths.most) {
    user.fail("{} is accessor {}, whose type {} does not suit it", key, source.index(), source.text("type"));
  }
  return {.source = source,
          .component = component_of(source),
          .width = width,
          .count = source.whole("count"),
          .normalized = source.flag("normalized")};
}

std::optional<Accessor> Accessors::find(const Element& user, std::string_view key, Widths widths) const {
  if (!user.index_into(accessors_, key)) return std::nullopt;
  return get(user, key, widths);
}

Accessors::Data Accessors::locate(const Element& user, std::size_t count, std::size_t element_bytes,
                                  bool may_be_strided) {
  if (count == 0) return {};
  const BufferView view = views_.of(user);
  const std::uint64_t stride = may_be_strided && view.stride != 0 ? view.stride : element_bytes;
  if (stride < element_bytes) {
    user.fail("its elements have {} bytes, but the byteStride of buffer view {} is {}", element_bytes, view.index,
              stride);
  }
  const std::uint64_t offset = user.whole("byteOffset", 0);
  const std::uint64_t end = offset + (count - 1) * stride + element_bytes;
  if (end > view.bytes.size()) {
    user.fail("its {} elements end at byte {}, but buffer view {} has {}", count, end, view.index, view.bytes.size());
  }
  return {.first = view.bytes.data() + offset, .stride = stride};
}

Accessors::Data Accessors::locate_and_spend(const Accessor& accessor, std::size_t bytes_an_element) {
  const std::size_t element_bytes = accessor.width * size_of(accessor.component);
  Data data;
  if (accessor.decoded != nullptr) {
    data = {.first = accessor.decoded->data(), .stride = element_bytes};
  } else if (views_.is_named_by(accessor.source)) {
    data = locate(accessor.source, accessor.count, element_bytes, true);
  }
  budget_.spend(accessor.source, accessor.count * bytes_an_element);
  return data;
}

template <class Out>
void Accessors::read(const Accessor& accessor, Data data, Out* out, std::size_t out_width) {
  convert_elements(accessor, data.first, data.stride, accessor.count, out, out_width);

  const Element sparse = accessor.source.object("sparse");
  const std::size_t count = sparse.whole("count", 0);
  if (count == 0) return;
  if (count > accessor.count) sparse.fail("it replaces {} elements of {}", count, accessor.count);
  const Element places = sparse.object("indices");
  const Accessor index{.source = places, .component = component_of(places), .width = 1};
  const Data indices = locate(places, count, size_of(index.component), false);
  const Data values = locate(sparse.object("values"), count, accessor.width * size_of(accessor.component), false);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t place = 0;
    convert_elements(index, indices.first + i * indices.stride, 0, 1, &place, 1);
    if (place >= accessor.count) sparse.fail("it replaces element {}, but there are {}", place, accessor.count);
    convert_elements(accessor, values.first + i * values.stride, 0, 1, out + place * out_width, out_width);
  }
}

template void Accessors::read(const Accessor&, Data, float*, std::size_t);

template <class Out>
std::vector<Out> Accessors::components(const Accessor& accessor) {
  const Data data = locate_and_spend(accessor, accessor.width * sizeof(Out));
  std::vector<Out> result(accessor.count * accessor.width);
  read(accessor, data, result.data(), accessor.width);
  return result;
}

std::vector<float> Accessors::floats(const Accessor& accessor) { return components<float>(accessor); }

std::vector<std::uint32_t> Accessors::indices(const Accessor& accessor) { return components<std::uint32_t>(accessor); }

void require_finite(const Element& user, std::string_view key, const Accessor& accessor,
                    std::span<const float> floats) {
  for (std::size_t i = 0; i < floats.size(); ++i) {
    if (std::isfinite(floats[i])) continue;
    user.fail("{} is accessor {}, whose element {} is not finite", key, accessor.source.index(),
              i / (floats.size() / accessor.count));
  }
}

}  // namespace throng::detail::gltf
