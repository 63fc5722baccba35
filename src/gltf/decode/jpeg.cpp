#include "gltf/decode/jpeg.hpp"

#include <algorithm>

namespace throng::detail::gltf {
namespace {

constexpr std::size_t jpeg_huffman_tables = 0xC4;
constexpr std::size_t jpeg_first_restart = 0xD0;
constexpr std::size_t jpeg_start = 0xD8;
constexpr std::size_t jpeg_end = 0xD9;
constexpr std::size_t jpeg_scan = 0xDA;

/// Zero past the end, as the decoder reads it.
std::size_t jpeg_byte(std::string_view bytes, std::size_t at) {
  return at < bytes.size() ? static_cast<std::uint8_t>(bytes[at]) : 0;
}

/// A table is its kind, the number of codes of each of 16 lengths, and a byte for each code.
void check_huffman_tables(const Element& image, std::string_view bytes, std::size_t at, std::size_t end) {
  constexpr std::size_t lengths = 16;
  constexpr std::size_t most_codes = 256;
  while (at < end) {
    std::size_t codes = 0;
    for (std::size_t length = 1; length <= lengths; ++length) codes += jpeg_byte(bytes, at + length);
    if (codes > most_codes) image.fail("its data is corrupt: a Huffman table has {} codes", codes);
    at += 1 + lengths + codes;
  }
}

}  // namespace

std::uint64_t check_jpeg(const Element& image, std::string_view bytes) {
  if (!bytes.starts_with('\xFF')) return 0;
  std::uint64_t scans = 0;
  for (std::size_t at = 0; at < bytes.size(); at = bytes.find('\xFF', at)) {
    at = std::min(bytes.find_first_not_of('\xFF', at), bytes.size());
    const std::size_t marker = jpeg_byte(bytes, at++);
    if (marker == jpeg_end) break;
    if (marker == 0 || (marker >= jpeg_first_restart && marker <= jpeg_start)) continue;  // These have no length.
    const std::size_t end = at + 256 * jpeg_byte(bytes, at) + jpeg_byte(bytes, at + 1);
    if (marker == jpeg_huffman_tables) check_huffman_tables(image, bytes, at + 2, std::min(end, bytes.size()));
    if (marker == jpeg_scan) ++scans;
    at = end;
  }
  return scans;
}

}  // namespace throng::detail::gltf
