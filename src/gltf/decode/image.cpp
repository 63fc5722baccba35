#include "gltf/decode/image.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include <spng.h>
#include <turbojpeg.h>

namespace throng::detail::gltf {
namespace {

/// What decoding costs besides the pixels.
struct DecodingCost {
  std::uint64_t passes = 0;  ///< Over the whole image. Each is charged as a sixteenth of its bytes, to bound the time.
  std::uint64_t working_bytes = 0;  ///< Freed again, so they must fit but are not spent.
};

/// Checks the size that a header declares, spends it, and only then allocates the pixels.
Image allocate_image(const Element& image, std::uint32_t width, std::uint32_t height, Budget& budget,
                     DecodingCost cost = {}) {
  check_limit(image, std::max(width, height), max_image_side, "pixels a side");
  const std::size_t bytes = std::size_t{4} * width * height;
  const std::uint64_t spent = bytes + bytes / 16 * cost.passes;
  budget.require(image, spent + cost.working_bytes);
  budget.spend(image, spent);
  return {.width = width, .height = height, .pixels = std::vector<std::uint8_t>(bytes)};
}

Image decode_png(const Element& image, std::string_view bytes, Budget& budget) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder(spng_ctx_new(0), spng_ctx_free);
  if (!decoder) throw std::bad_alloc();
  // The decoder inflates and keeps comments and colour profiles, and otherwise holds only a few rows.
  const auto metadata = std::min<std::uint64_t>({(1U << 20U) + 8 * bytes.size(), budget.left(), max_file_bytes});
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

/// No fewer than the file has, since compressed data never holds the two bytes that start a scan.
std::uint64_t most_scans(std::string_view bytes) noexcept {
  constexpr std::uint64_t decoders_limit = 500;
  std::uint64_t scans = 0;
  for (auto at = bytes.find("\xFF\xDA"); at != std::string_view::npos; at = bytes.find("\xFF\xDA", at + 2)) ++scans;
  return std::min(scans, decoders_limit);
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
  const auto columns = static_cast<std::uint32_t>(width);
  const auto rows = static_cast<std::uint32_t>(height);
  // A progressive file is held as coefficients, of two bytes for each of four channels, in whole blocks.
  Image result =
      allocate_image(image, columns, rows, budget,
                     {.passes = most_scans(bytes), .working_bytes = std::uint64_t{8} * (columns + 32) * (rows + 32)});
  // After a warning the decoder calls a fatal error a warning too. Only that leaves the last pixel unwritten.
  constexpr std::array<std::uint8_t, 4> unwritten{1, 254, 2, 0};
  const std::span last_pixel = std::span(result.pixels).last<4>();
  std::ranges::copy(unwritten, last_pixel.begin());
  const bool is_cmyk = colour_space == TJCS_CMYK || colour_space == TJCS_YCCK;
  if (tjDecompress2(decoder.get(), data, bytes.size(), result.pixels.data(), width, 0, height,
                    is_cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS) != 0) {
    if (tjGetErrorCode(decoder.get()) == TJERR_FATAL || std::ranges::equal(last_pixel, unwritten)) refuse();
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
