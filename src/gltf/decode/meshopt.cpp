#include "gltf/decode/meshopt.hpp"

#include <meshoptimizer.h>

namespace throng::detail::gltf {
namespace {

/// One of meshoptimizer's decoders, with a check of its arguments, since the library only asserts what it requires.
struct MeshoptCodec {
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  bool (*accepts)(std::uint64_t count, std::uint64_t stride);
};

/// One of meshoptimizer's filters for decoded data, with a check of the stride.
struct MeshoptFilter {
  void (*decode)(void*, std::size_t, std::size_t);
  bool (*accepts)(std::uint64_t stride);
};

constexpr std::pair<std::string_view, MeshoptCodec> meshopt_codecs[] = {
    {"ATTRIBUTES",
     {meshopt_decodeVertexBuffer, [](auto, auto stride) { return stride > 0 && stride <= 256 && stride % 4 == 0; }}},
    {"TRIANGLES",
     {meshopt_decodeIndexBuffer,
      [](auto count, auto stride) { return count % 3 == 0 && (stride == 2 || stride == 4); }}},
    {"INDICES", {meshopt_decodeIndexSequence, [](auto, auto stride) { return stride == 2 || stride == 4; }}},
};

constexpr std::pair<std::string_view, MeshoptFilter> meshopt_filters[] = {
    {"NONE", {[](void*, std::size_t, std::size_t) {}, [](auto) { return true; }}},
    {"OCTAHEDRAL", {meshopt_decodeFilterOct, [](auto stride) { return stride == 4 || stride == 8; }}},
    {"QUATERNION", {meshopt_decodeFilterQuat, [](auto stride) { return stride == 8; }}},
    {"EXPONENTIAL", {meshopt_decodeFilterExp, [](auto stride) { return stride % 4 == 0; }}},
};

}  // namespace

std::string decode_meshopt(const Element& compression, std::string_view compressed, Budget& budget) {
  const MeshoptCodec codec = compression.choice("mode", meshopt_codecs);
  const MeshoptFilter filter = compression.choice("filter", meshopt_filters, "NONE");
  const std::uint64_t count = compression.whole("count");
  const std::uint64_t stride = compression.whole("byteStride");
  if (!codec.accepts(count, stride) || !filter.accepts(stride)) {
    compression.fail("{} elements of {} bytes do not suit mode {} with filter {}", count, stride,
                     compression.text("mode"), compression.text("filter", "NONE"));
  }
  constexpr std::uint64_t best_ratio = 64;  // Two bits for 16 bytes of zeros.
  if (count * stride > compressed.size() * best_ratio) {
    compression.fail("{} bytes cannot hold {} elements of {} bytes", compressed.size(), count, stride);
  }
  budget.spend(compression, count * stride);

  std::string bytes(count * stride, '\0');
  const auto* source = reinterpret_cast<const unsigned char*>(compressed.data());
  if (codec.decode(bytes.data(), count, stride, source, compressed.size()) != 0) {
    compression.fail("its data is corrupt, or of a later version than the extension allows");
  }
  filter.decode(bytes.data(), count, stride);
  return bytes;
}

}  // namespace throng::detail::gltf
