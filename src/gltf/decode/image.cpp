#include "gltf/decode/image.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#include <spng.h>
#include <turbojpeg.h>

namespace throng::detail::gltf {
namespace {

/// Checks the size that a header declares, spends it, and only then allocates the pixels.
Image allocate_image(const Element& image, std::uint32_t width, std::uint32_t height, Budget& budget) {
  check_limit(image, std::max(width, height), max_image_side, "pixels a side");
  const std::size_t bytes = std::size_t{4} * width * height;
  budget.spend(image, bytes);
  return {.width = width, .height = height, .pixels = std::vector<std::uint8_t>(bytes)};
}

Image decode_png(const Element& image, std::string_view bytes, Budget& budget) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder(spng_ctx_new(0), spng_ctx_free);
  if (!decoder) throw std::bad_alloc();
  // The decoder inflates and keeps comments and colour profiles, and otherwise holds only a few rows.
  const std::size_t metadata = std::min<std::uint64_t>({(1U << 20U) + 8 * bytes.size(), budget.left(), max_file_bytes});
  const auto check = [&](int error) {
    if (error == SPNG_EMEM) throw std::bad_alloc();
    if (error == SPNG_ECHUNK_LIMITS) {
      image.fail(ErrorCode::limit_exceeded, "its metadata takes more than {}; save it without", byte_text(metadata));
    }
    if (error != SPNG_OK) image.fail("its data is corrupt or truncated: {}", spng_strerror(error));
  };
  check(spng_set_chunk_limits(decoder.get(), metadata, metadata));
  check(spng_set_crc_action(decoder.get(), SPNG_CRC_USE, SPNG_CRC_USE));  // Some tools write wrong checksums.
  check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(decoder.get(), &header));
  Image result = allocate_image(image, header.width, header.height, budget);
  check(spng_decode_image(decoder.get(), result.pixels.data(), result.pixels.size(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  return result;
}

/// A JPEG stores the amounts of ink inverted, so each is already the light that its ink lets through.
void cmyk_to_rgba(std::vector<std::uint8_t>& pixels) {
  for (auto pixel = pixels.begin(); pixel != pixels.end(); pixel += 4) {
    for (int i = 0; i < 3; ++i) pixel[i] = static_cast<std::uint8_t>((pixel[i] * pixel[3] + 127) / 255);
    pixel[3] = 255;
  }
}

Image decode_jpeg(const Element& image, std::string_view bytes, Budget& budget, Warnings& warnings) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  if (!decoder) throw std::bad_alloc();
  const auto refuse = [&] { image.fail("its data is corrupt or truncated: {}", tjGetErrorStr2(decoder.get())); };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colour_space = 0;
  // This call also reports a failure for a subsampling that it has no name for, which decodes all the same.
  tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling, &colour_space);
  if (width <= 0 || height <= 0) refuse();
  Image result = allocate_image(image, static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), budget);
  // A progressive file is held as coefficients, of two bytes for each of four channels, in whole blocks. That memory
  // is freed again, so it must fit but is not spent.
  budget.require(image, std::uint64_t{8} * (result.width + 32) * (result.height + 32));
  const bool is_cmyk = colour_space == TJCS_CMYK || colour_space == TJCS_YCCK;
  if (tjDecompress2(decoder.get(), data, bytes.size(), result.pixels.data(), width, 0, height,
                    is_cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS) != 0) {
    if (tjGetErrorCode(decoder.get()) == TJERR_FATAL) refuse();
    warnings.add(image, "it is damaged, and is used as far as it can be read: {}", tjGetErrorStr2(decoder.get()));
  }
  if (is_cmyk) cmyk_to_rgba(result.pixels);
  return result;
}

}  // namespace

Image decode_image(const Element& image, std::string_view bytes, Budget& budget, Warnings& warnings) {
  constexpr std::uint64_t decoder_bytes = 128 << 10;
  check_limit(image, bytes.size(), max_file_bytes, "bytes in one file");
  budget.spend(image, bytes.size() + decoder_bytes);  // Many images can share one buffer view.
  if (bytes.starts_with("\x89PNG")) return decode_png(image, bytes, budget);
  if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(image, bytes, budget, warnings);
  image.fail(ErrorCode::unsupported, "it is not a PNG or a JPEG that can be read");
}

}  // namespace throng::detail::gltf
