#include "gltf/image.hpp"

#include <algorithm>
#include <memory>

// A private copy, because the settings of stb_image are global: an application's would turn our images over.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#include <stb_image.h>

namespace throng::detail::gltf {

Image decode_image(const Element& image, std::string_view bytes, Budget& budget) {
  check_limit(image, bytes.size(), max_file_bytes, "bytes in one file");
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0 || width <= 0 || height <= 0) {
    image.fail(ErrorCode::unsupported, "it is not a PNG or a JPEG that can be read");
  }
  check_limit(image, static_cast<std::uint64_t>(std::max(width, height)), max_image_side, "pixels a side");
  Image result{.width = static_cast<std::uint32_t>(width), .height = static_cast<std::uint32_t>(height)};
  const std::size_t pixel_bytes = std::size_t{result.width} * result.height * STBI_rgb_alpha;
  budget.spend(image, pixel_bytes);

  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, nullptr, STBI_rgb_alpha), stbi_image_free);
  if (!pixels) image.fail("its data is corrupt or truncated");
  result.pixels.assign(pixels.get(), pixels.get() + pixel_bytes);
  return result;
}

}  // namespace throng::detail::gltf
