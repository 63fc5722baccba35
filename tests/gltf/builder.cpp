#include "gltf/builder.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace throng::test {
namespace {

std::string word(std::size_t value) { return bytes_of(std::vector{static_cast<std::uint32_t>(value)}); }

std::string padded(std::string text, char padding) { return text.append((4 - text.size() % 4) % 4, padding); }

}  // namespace

std::string base64(std::string_view bytes) {
  std::string text;
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const unsigned next = bit / 8 + 1 < bytes.size() ? static_cast<std::uint8_t>(bytes[bit / 8 + 1]) : 0;
    const unsigned pair = static_cast<std::uint8_t>(bytes[bit / 8]) * 256 + next;
    text += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[(pair >> (10 - bit % 8)) % 64];
  }
  return padded(text, '=');
}

std::string glb_chunk(std::string_view type, std::string_view content) {
  return word(content.size()) + padded(std::string(type), '\0') + std::string(content);
}

std::string glb_file(std::string_view chunks) {
  return "glTF" + word(2) + word(12 + chunks.size()) + std::string(chunks);
}

GltfBuilder::GltfBuilder() : json_(std::make_unique<nlohmann::json>()) {
  set("", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [], "bufferViews": []})");
  set_attribute("POSITION", "VEC3", Floats{1, 2, 3, 4, 5, 6, 7, 8, 9});
}

GltfBuilder::~GltfBuilder() = default;

void GltfBuilder::set(const std::string& pointer, std::string_view json) {
  (*json_)[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(json);
}

std::size_t GltfBuilder::add_view(std::string_view bytes) {
  set("/bufferViews/-",
      fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", buffer_.size(), bytes.size()));
  buffer_ += padded(std::string(bytes), '\0');
  set("/buffers/0/byteLength", buffer_.size());
  return json_->at("bufferViews").size() - 1;
}

std::size_t GltfBuilder::add_accessor(std::string_view type, std::string_view bytes, std::size_t components, int code,
                                      bool normalized) {
  const std::size_t width = type == "SCALAR" ? 1 : (type == "MAT4" ? 16 : type.back() - '0');
  set("/accessors/-",
      fmt::format(R"({{"bufferView": {}, "type": "{}", "count": {}, "componentType": {}, "normalized": {}}})",
                  add_view(bytes), type, components / width, code, normalized));
  return json_->at("accessors").size() - 1;
}

void GltfBuilder::add_skin() {
  set("/nodes", R"([{"mesh": 0, "skin": 0}, {}, {}])");
  set("/skins", R"([{"joints": [1, 2]}])");
}

void GltfBuilder::add_morph_targets(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) set(primitive + "/targets/-", R"({"POSITION": 0})");
}

void GltfBuilder::add_channel(std::string_view path, const Floats& times, const Floats& values) {
  const std::size_t input = add_accessor("SCALAR", times);
  const std::size_t output =
      add_accessor(path == "weights" ? "SCALAR" : (path == "rotation" ? "VEC4" : "VEC3"), values);
  set("/animations/0/name", R"("Run")");
  set("/animations/0/samplers/-", fmt::format(R"({{"input": {}, "output": {}}})", input, output));
  set("/animations/0/channels/-", fmt::format(R"({{"sampler": {}, "target": {{"node": 0, "path": "{}"}}}})",
                                              (*json_)["animations"][0]["samplers"].size() - 1, path));
}

std::string GltfBuilder::text(const std::string& uri) const {
  nlohmann::json json = *json_;
  if (!uri.empty()) json["buffers"][0]["uri"] = uri;
  return json.dump();
}

std::string GltfBuilder::glb() const {
  return glb_file(glb_chunk("JSON", padded(text(""), ' ')) + glb_chunk("BIN", buffer_));
}

}  // namespace throng::test
