#include "gltf/import/attributes.hpp"

namespace throng::detail::gltf {

std::optional<Accessor> Attributes::find(std::string_view name, Widths widths) const {
  std::optional<Accessor> accessor = in.accessors.find(names, name, widths);
  if (!accessor) return accessor;
  if (draco != nullptr && draco->attributes.contains(name)) {
    const DracoAttribute& decoded = draco->attributes.at(name);
    if (decoded.width != accessor->width) {
      names.fail("{} has {} components, but its Draco data has {}", name, accessor->width, decoded.width);
    }
    // Draco splits and merges vertices, and exporters often leave the count from before.
    accessor->count = draco->vertex_count;
    accessor->component = decoded.component;
    accessor->decoded = &decoded.bytes;
  }
  check_limit(names, accessor->count, max_vertices, "vertices");
  if (vertex_count && accessor->count != *vertex_count) {
    names.fail("{} is accessor {} with {} elements, but the primitive has {} vertices", name, accessor->source.index(),
               accessor->count, *vertex_count);
  }
  return accessor;
}

}  // namespace throng::detail::gltf
