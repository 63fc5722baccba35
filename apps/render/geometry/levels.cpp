#include "render/geometry/levels.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <unordered_map>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>
#include <meshoptimizer.h>

#include "throng/core/error.hpp"

namespace throng::apps {
namespace {

using Indices = std::vector<std::uint32_t>;
using Positions = std::span<const glm::vec3>;

constexpr double fewest_triangles = 24;

std::uint32_t triangles_of(std::span<const Surface> surfaces) {
  std::size_t indices = 0;
  for (const Surface& surface : surfaces) indices += surface.indices.size();
  return static_cast<std::uint32_t>(indices / 3);
}

/// Moves and scales the vertices that are used into a sphere of diameter one, and returns the sphere that they were in.
Sphere normalise(std::span<glm::vec3> positions, std::span<const Surface> surfaces) {
  glm::dvec3 low(std::numeric_limits<double>::max());
  glm::dvec3 high = -low;
  for (glm::vec3& position : positions) {
    if (!std::isfinite(position.x + position.y + position.z)) position = glm::vec3(0.0f);
  }
  for (const Surface& surface : surfaces) {
    for (const std::uint32_t index : surface.indices) {
      low = glm::min(low, glm::dvec3(positions[index]));
      high = glm::max(high, glm::dvec3(positions[index]));
    }
  }
  const double size = low == high ? 1.0 : glm::distance(low, high);
  for (glm::vec3& position : positions) position = (glm::dvec3(position) - (low + high) / 2.0) / size;
  return {(low + high) / 2.0, static_cast<float>(size / 2)};
}

/// Of the triangle that starts at `first`.
float area_of(const Indices& indices, std::size_t first, Positions positions) {
  const glm::vec3 origin = positions[indices[first]];
  return glm::length(glm::cross(positions[indices[first + 1]] - origin, positions[indices[first + 2]] - origin)) / 2;
}

/// A character close by is drawn whole, and then each layer of triangles costs its pixels again.
void check_area(std::string_view name, std::span<const Surface> surfaces, Positions positions) {
  constexpr double most = 1024;
  double area = 0;
  for (const Surface& surface : surfaces) {
    for (std::size_t first = 0; first < surface.indices.size(); first += 3)
      area += area_of(surface.indices, first, positions);
  }
  if (area <= most) return;
  throw Error(
      ErrorCode::limit_exceeded,
      fmt::format("{}: its triangles have {:.0f} times the area of a square on the diagonal of its bounds, and {:.0f} "
                  "times can be drawn; remove those that lie on each other",
                  name, area, most));
}

/// Whether a typical vertex is shared by hundreds of triangles. meshoptimizer's best algorithms visit them all for
/// each.
bool has_high_valence(const Indices& indices, std::size_t vertices) {
  constexpr std::uint64_t high_valence = 256;
  Indices valences(vertices);
  std::uint64_t pairs = 0;
  for (const std::uint32_t index : indices) pairs += valences[index]++;
  return 2 * pairs > high_valence * indices.size();
}

/// Simplifies one surface. It copies only the vertices that the surface uses, so that the work costs the surface's size
/// and not the model's.
class Submesh {
 public:
  Submesh(const Indices& indices, Positions positions) {
    std::unordered_map<std::uint32_t, std::uint32_t> local;
    for (const std::uint32_t index : indices) {
      const auto [entry, added] = local.try_emplace(index, static_cast<std::uint32_t>(vertices_.size()));
      if (added) {
        vertices_.push_back(index);
        positions_.push_back(positions[index]);
      }
      indices_.push_back(entry->second);
    }
  }

  /// Joins the vertices that share a place, so that seams no longer hold simplification back.
  void weld() { indices_ = welded(); }

  /// Keeps about `share` of the triangles, or more if that would move the surface by over `limit`. Returns how far it
  /// did move. `sloppy` gives up the topology; without it, a submesh of high valence stays as it is.
  float simplify(double share, float limit, bool sloppy) {
    if (!sloppy && has_high_valence(welded(), positions_.size())) return 0;
    const auto wanted = static_cast<std::size_t>(static_cast<double>(indices_.size()) * share) / 3 * 3;
    const float* points = &positions_[0].x;
    const float scale = meshopt_simplifyScale(points, positions_.size(), stride);
    const float allowed = scale > limit ? limit / scale : 1.0f;
    Indices fewer(indices_.size());
    float error = 0;
    fewer.resize(sloppy ? meshopt_simplifySloppy(fewer.data(), indices_.data(), indices_.size(), points,
                                                 positions_.size(), stride, wanted, allowed, &error)
                        : meshopt_simplify(fewer.data(), indices_.data(), indices_.size(), points, positions_.size(),
                                           stride, wanted, allowed, 0, &error));
    indices_ = std::move(fewer);
    return error * scale;
  }

  /// Into the model's vertices, in an order that suits the vertex cache unless its valence is high.
  [[nodiscard]] Indices indices() const {
    Indices result = indices_;
    if (!has_high_valence(indices_, positions_.size())) {
      meshopt_optimizeVertexCache(result.data(), indices_.data(), indices_.size(), positions_.size());
    }
    for (std::uint32_t& index : result) index = vertices_[index];
    return result;
  }

 private:
  static constexpr std::size_t stride = sizeof(glm::vec3);

  [[nodiscard]] Indices welded() const {
    Indices result(indices_.size());
    meshopt_generateShadowIndexBuffer(result.data(), indices_.data(), indices_.size(), positions_.data(),
                                      positions_.size(), stride, stride);
    return result;
  }

  Indices indices_;
  Indices vertices_;
  std::vector<glm::vec3> positions_;
};

/// The ways to simplify a level. Each gives up more than the one before, and can go further. The last cannot fail.
enum class Method { keep_seams, weld, sloppy, thin };

/// The surfaces of a coarser level, and how far they are from those that they were made from.
struct Simplified {
  std::vector<Surface> surfaces{};
  float error = 0;
};

/// Keeps the largest triangles, and so leaves holes that are as bad as any error.
Simplified thin_out(std::span<const Surface> surfaces, Positions positions, double share) {
  std::vector<std::pair<float, std::size_t>> sizes;  // With each triangle's number, so that no two are equal.
  for (const Surface& surface : surfaces) {
    for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
      sizes.emplace_back(area_of(surface.indices, first, positions), sizes.size());
    }
  }
  std::vector ranked = sizes;
  const auto largest_lost = ranked.begin() + static_cast<std::ptrdiff_t>(static_cast<double>(ranked.size()) * share);
  std::ranges::nth_element(ranked, largest_lost, std::greater{});
  Simplified result{.error = 1};
  for (auto size = sizes.begin(); const Surface& surface : surfaces) {
    Indices kept;
    for (auto first = surface.indices.begin(); first != surface.indices.end(); first += 3) {
      if (*size++ > *largest_lost) kept.insert(kept.end(), first, first + 3);
    }
    if (!kept.empty()) result.surfaces.push_back({surface.image, surface.alpha_cutoff, std::move(kept)});
  }
  return result;
}

Simplified simplify(std::span<const Surface> surfaces, Positions positions, double share, Method method) {
  if (method == Method::thin) return thin_out(surfaces, positions, share);
  // Past this, kept seams distort a shape more than welding does.
  const float limit = method == Method::keep_seams ? 0.01f : 1.0f;
  Simplified result;
  for (const Surface& surface : surfaces) {
    Submesh submesh(surface.indices, positions);
    if (method == Method::weld && !surface.image) submesh.weld();
    const float error = submesh.simplify(share, limit, method == Method::sloppy);
    result.error = std::max(result.error, error);
    if (Indices indices = submesh.indices(); !indices.empty()) {
      result.surfaces.push_back({surface.image, surface.alpha_cutoff, std::move(indices)});
    }
  }
  return result;
}

glm::vec3 texel_at(const Image& image, glm::vec2 coordinates) {
  const auto pixel = [](float coordinate, std::uint32_t side) {
    const float wrapped = coordinate - std::floor(coordinate);
    return std::min<std::size_t>(static_cast<std::size_t>(wrapped * static_cast<float>(side)), side - 1);
  };
  const std::uint8_t* bytes =
      &image.pixels[4 * (pixel(coordinates.y, image.height) * image.width + pixel(coordinates.x, image.width))];
  return glm::convertSRGBToLinear(glm::vec3(bytes[0], bytes[1], bytes[2]) / 255.0f);
}

/// A triangle across a texture's seam would show the wrong part of it. So, before seams are given up, this turns the
/// textures of opaque surfaces into the colours of new vertices, and joins those surfaces into one.
void bake_textures(std::vector<Surface>& surfaces, std::vector<DrawVertex>& vertices, std::vector<glm::vec3>& positions,
                   std::span<const Image> images) {
  const auto opaque = [](const Surface& surface) { return surface.alpha_cutoff <= 0; };
  Surface joined;
  std::unordered_map<std::uint32_t, std::uint32_t> copies;
  for (const Surface& surface : surfaces) {
    if (!opaque(surface)) continue;
    for (const std::uint32_t index : surface.indices) {
      const auto [copy, added] = copies.try_emplace(index, static_cast<std::uint32_t>(vertices.size()));
      joined.indices.push_back(copy->second);
      if (!added) continue;
      DrawVertex vertex = vertices[index];
      if (surface.image) vertex.colour *= glm::vec4(texel_at(images[*surface.image], vertex.texture_coordinates), 1.0f);
      vertices.push_back(vertex);
      positions.push_back(positions[index]);
    }
  }
  std::erase_if(surfaces, opaque);
  if (!joined.indices.empty()) surfaces.insert(surfaces.begin(), std::move(joined));
}

void add_level(Geometry& geometry, std::span<const Surface> surfaces, float error) {
  for (const Surface& surface : surfaces) {
    geometry.batches.push_back({.image = surface.image,
                                .alpha_cutoff = surface.alpha_cutoff,
                                .level = static_cast<std::uint32_t>(geometry.levels.size()),
                                .first_index = static_cast<std::uint32_t>(geometry.indices.size()),
                                .index_count = static_cast<std::uint32_t>(surface.indices.size())});
    geometry.indices.insert(geometry.indices.end(), surface.indices.begin(), surface.indices.end());
  }
  geometry.levels.push_back({error * 2 * geometry.rest_bounds.radius, triangles_of(surfaces)});
}

}  // namespace

void add_levels(Geometry& geometry, std::vector<Surface> surfaces, std::vector<glm::vec3> positions,
                std::span<const Image> images, std::string_view name) {
  geometry.rest_bounds = normalise(positions, surfaces);
  check_area(name, surfaces, positions);
  for (Surface& surface : surfaces) surface.indices = Submesh(surface.indices, positions).indices();
  add_level(geometry, surfaces, 0);

  Method method = Method::keep_seams;
  float error = 0;
  while (geometry.levels.size() < Geometry::max_levels && triangles_of(surfaces) > 1.5 * fewest_triangles) {
    const double before = triangles_of(surfaces);
    const auto levels_left = static_cast<double>(Geometry::max_levels - geometry.levels.size());
    const double share = std::min(0.5, std::pow(fewest_triangles / before, 1 / levels_left));
    Simplified next = simplify(surfaces, positions, share, method);
    if (const double after = triangles_of(next.surfaces); after == 0 || after > 1.4 * share * before) {
      if (method == Method::sloppy && before < 2.5 * fewest_triangles) return;  // Few enough, and not worth holes.
      if (method == Method::keep_seams) bake_textures(surfaces, geometry.vertices, positions, images);
      method = static_cast<Method>(static_cast<int>(method) + 1);
      continue;
    }
    // The simplifier sees only the shape at rest, and not what colours, joints and morph targets need. So a level
    // counts as off by a part of its triangles' size. And it takes over, however far off, once the one before would
    // have more triangles than pixels, which bounds the work of any crowd.
    const auto triangle_size = static_cast<float>(1 / std::sqrt(before));
    const float least = triangle_size / (method == Method::keep_seams ? 8.0f : 4.0f);
    error = std::max(error, std::clamp(next.error + error / 2, least, triangle_size / 1.5f));
    surfaces = std::move(next.surfaces);
    add_level(geometry, surfaces, error);
  }
}

}  // namespace throng::apps
