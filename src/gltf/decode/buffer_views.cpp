#include "gltf/decode/buffer_views.hpp"

#include "gltf/decode/meshopt.hpp"

namespace throng::detail::gltf {

BufferViews::BufferViews(const Element& root, std::optional<std::string_view> binary_chunk, Files& files,
                         Budget& budget)
    : buffers_(root.list("buffers", "buffer")),
      views_(root.list("bufferViews", "buffer view")),
      binary_chunk_(binary_chunk),
      files_(files),
      budget_(budget) {}

BufferView BufferViews::of(const Element& user) {
  const Element view = user.follow(views_, "bufferView");
  BufferView result{.index = view.index(), .stride = view.whole("byteStride", 0)};
  if (const Element compression = view.extension(meshopt_extension)) {
    result.bytes =
        once(decoded_views_, result.index, [&] { return decode_meshopt(compression, slice(compression), budget_); });
  } else {
    result.bytes = slice(view);
  }
  return result;
}

std::string_view BufferViews::once(Outcomes& outcomes, std::uint32_t index, FunctionRef<std::string()> make) {
  if (!outcomes.contains(index)) {
    try {
      outcomes.emplace(index, make());
    } catch (const Error& error) {
      outcomes.emplace(index, error);
    }
  }
  const auto& outcome = outcomes.at(index);
  if (const Error* error = std::get_if<Error>(&outcome)) throw *error;
  return std::get<std::string>(outcome);
}

std::string_view BufferViews::buffer_bytes(const Element& buffer) {
  std::string_view bytes;
  if (buffer.has("uri")) {
    bytes = once(loaded_buffers_, buffer.index(), [&] { return files_.read(buffer); });
  } else if (binary_chunk_ && buffer.index() == 0) {
    bytes = *binary_chunk_;
  } else {
    buffer.fail("it has no uri, and the file has no binary chunk for it");
  }
  const std::uint64_t declared = buffer.whole("byteLength");
  constexpr std::uint64_t padding = 3;  // Which some exporters count but do not write.
  if (declared > bytes.size() + padding) {
    buffer.fail("its data is truncated: {} bytes are declared, but there are {}", declared, bytes.size());
  }
  return bytes.substr(0, declared);
}

std::string_view BufferViews::slice(const Element& range) {
  const Element buffer = range.follow(buffers_, "buffer");
  const std::string_view bytes = buffer_bytes(buffer);
  const std::uint64_t offset = range.whole("byteOffset", 0);
  const std::uint64_t length = range.whole("byteLength");
  if (offset + length > bytes.size()) {
    range.fail("it ends at byte {}, but buffer {} has {}", offset + length, buffer.index(), bytes.size());
  }
  return bytes.substr(offset, length);
}

}  // namespace throng::detail::gltf
