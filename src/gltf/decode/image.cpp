#include "gltf/decode/image.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "gltf/decode/jpeg.hpp"

namespace throng::detail::gltf {
namespace {

/// While it lives, what stb_image allocates on this thread is held to a total. Its hooks take no argument for that.
class ImageMemory {
 public:
  explicit ImageMemory(std::uint64_t allowed) : allowed_(allowed) { current = this; }
  ImageMemory(const ImageMemory&) = delete;
  ImageMemory& operator=(const ImageMemory&) = delete;
  ~ImageMemory() { current = nullptr; }

  /// Zeroed, since the decoder returns, and decodes with, whatever a file leaves undefined.
  static void* allocate(std::size_t bytes) {
    return current->ask(bytes) ? current->got(std::calloc(1, bytes)) : nullptr;
  }

  static void* grow(void* memory, std::size_t before, std::size_t bytes) {
    return current->ask(bytes - before) ? current->got(std::realloc(memory, bytes)) : nullptr;
  }

  [[nodiscard]] std::uint64_t asked() const { return asked_; }
  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  bool ask(std::size_t bytes) { return (asked_ += bytes) <= allowed_; }

  void* got(void* memory) {
    ran_out_ = ran_out_ || memory == nullptr;
    return memory;
  }

  inline static thread_local ImageMemory* current = nullptr;
  std::uint64_t allowed_;
  std::uint64_t asked_ = 0;
  bool ran_out_ = false;
};

}  // namespace
}  // namespace throng::detail::gltf

// A private copy, because the settings of stb_image are global: an application's would turn our images over.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#define STBI_MALLOC throng::detail::gltf::ImageMemory::allocate
#define STBI_REALLOC_SIZED throng::detail::gltf::ImageMemory::grow
#define STBI_FREE std::free
#include <stb_image.h>

namespace throng::detail::gltf {
namespace {

constexpr std::uint64_t image_table_bytes = 128 << 10;

const stbi_uc* stb_bytes(std::string_view bytes) { return reinterpret_cast<const stbi_uc*>(bytes.data()); }

/// Zero for anything but a PNG. stb_image gives no size for one of over 1 GiB.
std::uint32_t longer_png_side(std::string_view bytes) {
  if (bytes.size() < 24 || !bytes.starts_with("\x89PNG") || bytes.substr(12, 4) != "IHDR") return 0;
  const auto big_endian_at = [&](std::size_t first) {
    std::uint32_t number = 0;
    for (const char byte : bytes.substr(first, 4)) number = number << 8 | static_cast<std::uint8_t>(byte);
    return number;
  };
  return std::max(big_endian_at(16), big_endian_at(20));
}

/// With no pixels yet.
Image read_image_header(const Element& image, std::string_view bytes) {
  check_limit(image, longer_png_side(bytes), max_image_side, "pixels a side");
  const ImageMemory memory(image_table_bytes);
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(stb_bytes(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
    if (memory.ran_out()) throw std::bad_alloc();
    image.fail(ErrorCode::unsupported, "it is not a PNG or a JPEG that can be read");
  }
  check_limit(image, static_cast<std::uint64_t>(std::max(width, height)), max_image_side, "pixels a side");
  return {.width = static_cast<std::uint32_t>(width), .height = static_cast<std::uint32_t>(height)};
}

/// More than any sound file needs. The worst are interlaced PNGs of 16 bits, and JPEGs are padded to whole blocks.
std::uint64_t most_working_bytes(const Image& header, std::uint64_t file_bytes) {
  return image_table_bytes + 4 * file_bytes + 48 * std::uint64_t{header.width + 32} * (header.height + 32);
}

}  // namespace

Image decode_image(const Element& image, std::string_view bytes, Budget& budget) {
  check_limit(image, bytes.size(), max_file_bytes, "bytes in one file");
  budget.spend(image, bytes.size() + image_table_bytes);  // Many images can share one buffer view.
  const std::uint64_t scans = check_jpeg(image, bytes);
  Image result = read_image_header(image, bytes);
  const std::size_t pixel_bytes = std::size_t{result.width} * result.height * STBI_rgb_alpha;
  budget.spend(image, pixel_bytes + pixel_bytes / 16 * scans);

  // The working memory is freed again, so it must fit but is not spent.
  const std::uint64_t most = most_working_bytes(result, bytes.size());
  const ImageMemory memory(std::min(most, budget.left()));
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(stb_bytes(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (!pixels) {
    if (memory.ran_out()) throw std::bad_alloc();
    if (memory.asked() > most)
      image.fail("its data is corrupt: it holds far more than {} by {} pixels", result.width, result.height);
    budget.require(image, memory.asked());
    image.fail("its data is corrupt or truncated");
  }
  result.pixels.assign(pixels.get(), pixels.get() + pixel_bytes);
  return result;
}

}  // namespace throng::detail::gltf
