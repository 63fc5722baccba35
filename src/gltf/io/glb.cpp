#include "gltf/io/glb.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

#include "core/fail.hpp"

namespace throng::detail::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
constexpr std::string_view binary_type{"BIN\0", 4};

std::size_t word_at(std::string_view file, std::size_t at) {
  std::uint32_t word = 0;
  std::memcpy(&word, file.data() + at, sizeof word);
  return word;
}

/// Empty where the file has no room for a chunk.
std::string_view chunk_type(std::string_view file, std::size_t at) {
  return at + chunk_header_bytes <= file.size() ? file.substr(at + 4, 4) : std::string_view();
}

std::string_view chunk_content(std::string_view file, std::size_t at, std::string_view name) {
  const std::string_view rest = file.substr(at + chunk_header_bytes);
  const std::size_t length = word_at(file, at);
  if (length > rest.size()) {
    fail(ErrorCode::bad_file, "GLB {} chunk: it is truncated: {} bytes are declared, but {} are left", name, length,
         rest.size());
  }
  return rest.substr(0, length);
}

std::optional<std::string_view> find_binary_chunk(std::string_view file, std::size_t at) {
  for (; !chunk_type(file, at).empty(); at += chunk_header_bytes + word_at(file, at)) {
    // Some exporters leave out the padding between chunks, and some write it but do not count it.
    for (const std::size_t start : {at, (at + 3) / 4 * 4}) {
      if (chunk_type(file, start) == binary_type) return chunk_content(file, start, "binary");
    }
  }
  return std::nullopt;
}

}  // namespace

Chunks split_chunks(std::string_view file) {
  if (!file.starts_with("glTF")) return {.json = file};
  if (file.size() < glb_header_bytes + chunk_header_bytes) {
    fail(ErrorCode::bad_file, "GLB header: the file is truncated after {} bytes", file.size());
  }
  if (const std::size_t version = word_at(file, 4); version != 2) {
    fail(ErrorCode::unsupported, "GLB header: version {} is not supported; export the model as glTF 2.0", version);
  }
  if (const std::size_t length = word_at(file, 8); length > file.size()) {
    fail(ErrorCode::bad_file, "GLB header: the file is truncated: {} bytes are declared, but it has {}", length,
         file.size());
  }
  if (chunk_type(file, glb_header_bytes) != "JSON")
    fail(ErrorCode::bad_file, "GLB header: the first chunk is not JSON");
  const std::string_view json = chunk_content(file, glb_header_bytes, "JSON");
  return {.json = json, .binary = find_binary_chunk(file, glb_header_bytes + chunk_header_bytes + json.size())};
}

}  // namespace throng::detail::gltf
