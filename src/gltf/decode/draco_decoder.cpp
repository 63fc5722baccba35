#include "gltf/decode/draco_decoder.hpp"

#include <cstdint>
#include <stdexcept>
#include <vector>

#include <draco/compression/entropy/symbol_decoding.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include "core/text.hpp"

namespace throng::detail::gltf {
namespace {

/// Reads counts from a copy of Draco's stream, so that they can be checked before its decoder allocates by them. A read
/// past the end fails the load.
class DracoLookahead {
 public:
  DracoLookahead(const Element& compression, const draco::DecoderBuffer& from)
      : compression_(compression), rest_(from) {}

  template <class T>
  T plain() {
    T value{};
    require(rest_.Decode(&value));
    return value;
  }

  std::uint64_t varint() {
    std::uint32_t value = 0;
    require(draco::DecodeVarint(&value, &rest_));
    return value;
  }

  void skip(std::uint64_t bytes) {
    require(bytes <= left());
    rest_.Advance(static_cast<std::int64_t>(bytes));
  }

  /// A tree, in which each node has named values and then named children.
  void skip_metadata() {
    for (std::uint64_t pending = 1; pending > 0;) {
      for (std::uint64_t values = varint(); values > 0; --values) {
        skip(plain<std::uint8_t>());
        skip(varint());
      }
      pending = pending - 1 + varint();
      if (pending > 0) skip(plain<std::uint8_t>());
    }
  }

  void skip_integers(std::uint32_t count, int width) {
    if (plain<std::uint8_t>() == 0) return skip(std::uint64_t{count} * plain<std::uint8_t>());
    std::vector<std::uint32_t> integers(count);
    require(draco::DecodeSymbols(count, width, &rest_, integers.data()));
  }

  [[nodiscard]] std::uint64_t left() const { return static_cast<std::uint64_t>(rest_.remaining_size()); }

 private:
  void require(bool was_read) const {
    if (!was_read) compression_.fail("its data is corrupt or truncated");
  }

  const Element& compression_;
  draco::DecoderBuffer rest_;
};

/// Spends what the stream's metadata and connectivity take. The bytes for each count here are estimates.
void spend_connectivity(const Element& compression, const draco::DracoHeader& header, DracoLookahead ahead,
                        Budget& budget) {
  const std::uint64_t stream_bytes = ahead.left();
  if ((header.flags & METADATA_FLAG_MASK) != 0) {
    for (std::uint64_t attributes = ahead.varint(); attributes > 0; --attributes) {
      ahead.varint();
      ahead.skip_metadata();
    }
    ahead.skip_metadata();
  }
  budget.spend(compression, stream_bytes + 128 * (stream_bytes - ahead.left()));

  std::uint64_t vertices = 0;
  std::uint64_t faces = 0;
  std::uint64_t seam_tables = 0;
  if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    faces = ahead.varint();
    vertices = ahead.varint();
  } else {
    ahead.skip(1);
    vertices = ahead.varint();
    faces = ahead.varint();
    seam_tables = ahead.plain<std::uint8_t>();
  }
  check_limit(compression, vertices, max_vertices, "vertices");
  check_limit(compression, 3 * faces, max_indices, "indices");
  budget.spend(compression, (vertices + faces) * (64 + 24 * seam_tables));
}

/// Holds one of Draco's decoders to the memory budget: it spends what the attributes take, once it has read their
/// descriptions.
template <class Decoder>
class MeteredDraco : public Decoder {
 public:
  MeteredDraco(const Element& compression, Budget& budget) : compression_(compression), budget_(budget) {}

  /// Draco asks for this just after it has read how an attribute is predicted.
  [[nodiscard]] const draco::MeshAttributeIndicesEncodingData* GetAttributeEncodingData(int attribute) const override {
    const draco::MeshAttributeIndicesEncodingData* data = Decoder::GetAttributeEncodingData(attribute);
    if (data != nullptr) check_orientations(data->num_values, this->mesh()->attribute(attribute)->num_components());
    return data;
  }

 protected:
  bool DecodeAllAttributes() override {
    const draco::Mesh& decoded = *this->mesh();
    check_limit(compression_, decoded.num_points(), max_vertices, "vertices");
    check_limit(compression_, static_cast<std::uint64_t>(decoded.num_attributes()), max_draco_attributes, "attributes");
    for (int index = 0; index < decoded.num_attributes(); ++index) {
      // The values, the integers that they are made from, and two maps.
      const draco::PointAttribute& attribute = *decoded.attribute(index);
      const auto bytes_a_point =
          static_cast<std::uint64_t>(attribute.byte_stride() + 4 * attribute.num_components() + 8);
      constexpr std::uint64_t table_bytes = 16 << 10;
      budget_.spend(compression_, table_bytes + bytes_a_point * decoded.num_points());
    }
    stream_ = this->buffer();
    return Decoder::DecodeAllAttributes();
  }

 private:
  /// Predicted texture coordinates are followed by a count, which Draco allocates and loops by without a check.
  void check_orientations(int values, int width) const {
    const char method = stream_->data_head()[-2];
    const bool portable = method == draco::MESH_PREDICTION_TEX_COORDS_PORTABLE;
    if (!portable && method != draco::MESH_PREDICTION_TEX_COORDS_DEPRECATED) return;
    if (width != 2) compression_.fail("its data is corrupt: texture coordinates have {} components", width);
    DracoLookahead ahead(compression_, *stream_);
    ahead.skip_integers(static_cast<std::uint32_t>(values * width), width);
    const std::uint64_t orientations = portable ? ahead.plain<std::uint32_t>() : ahead.varint();
    if (orientations > static_cast<std::uint64_t>(values)) {
      compression_.fail("its data is corrupt: {} texture coordinates have {} orientations", values, orientations);
    }
  }

  const Element& compression_;
  Budget& budget_;
  const draco::DecoderBuffer* stream_ = nullptr;
};

template <class Decoder>
std::unique_ptr<draco::Mesh> run_metered(const Element& compression, draco::DecoderBuffer stream, Budget& budget) {
  auto mesh = std::make_unique<draco::Mesh>();
  const draco::DecoderOptions options;
  try {
    const draco::Status status = MeteredDraco<Decoder>(compression, budget).Decode(options, &stream, mesh.get());
    if (!status.ok()) compression.fail("its data is corrupt: {}", printable(status.error_msg_string()));
  } catch (const std::logic_error&) {
    compression.fail("its data is corrupt: it holds an impossible size");
  }
  return mesh;
}

}  // namespace

std::unique_ptr<draco::Mesh> run_draco(const Element& compression, std::string_view compressed, Budget& budget) {
  draco::DecoderBuffer stream;
  stream.Init(compressed.data(), compressed.size());
  draco::DecoderBuffer body = stream;
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&body, &header).ok()) compression.fail("its data is not Draco's");
  if (header.encoder_type != draco::TRIANGULAR_MESH || header.encoder_method > draco::MESH_EDGEBREAKER_ENCODING ||
      header.version_major != 2 || header.version_minor != 2) {
    compression.fail(ErrorCode::unsupported, "its data is not a triangle mesh in version 2.2 of Draco's format");
  }
  spend_connectivity(compression, header, {compression, body}, budget);
  return header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
             ? run_metered<draco::MeshSequentialDecoder>(compression, stream, budget)
             : run_metered<draco::MeshEdgebreakerDecoder>(compression, stream, budget);
}

}  // namespace throng::detail::gltf
