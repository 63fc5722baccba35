#include "apps/program.hpp"

#include <cstdlib>
#include <fstream>

#include <stb_image.h>
#include <stb_image_write.h>
#include <sys/wait.h>

#include "support/gpu.hpp"

namespace throng::test {
namespace {

std::string content_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace

std::string for_shell(std::string_view word) {
  std::string result = "'";
  for (const char letter : word) result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return result + "'";
}

std::filesystem::path program_path() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "throng";
}

CardFile::CardFile()
    : json(Json::parse(
          R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Card", "mesh": 0}],
                           "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}}]})")) {
  primitive()["material"] = 0;
  primitive()["attributes"]["POSITION"] = add("VEC3", {-1, 0, 0, 1, 0, 0, 1, 2, 0, -1, 0, 0, 1, 2, 0, -1, 2, 0});
  primitive()["attributes"]["TEXCOORD_0"] = add("VEC2", {0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0});
}

std::size_t CardFile::add(const std::string& type, const std::vector<float>& values) {
  const std::size_t index = json["accessors"].size();
  const std::size_t components = type == "SCALAR" ? 1 : type.back() - '0';
  json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", 4 * buffer.size()}, {"byteLength", 4 * values.size()}});
  json["accessors"].push_back(
      {{"bufferView", index}, {"componentType", 5126}, {"type", type}, {"count", values.size() / components}});
  buffer.insert(buffer.end(), values.begin(), values.end());
  return index;
}

void CardFile::add_clip(const std::string& name, const std::vector<float>& times,
                        const std::vector<float>& translations) {
  Json clip = Json::parse(R"({"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})");
  clip["name"] = name;
  clip["samplers"][0] = {{"input", add("SCALAR", times)}, {"output", add("VEC3", translations)}};
  json["animations"].push_back(clip);
}

Outcome Program::run_bare(const Words& arguments, const std::string& before, const std::string& after) const {
  std::string command =
      "cd " + for_shell(folder_.path().string()) + " && " + before + " " + for_shell(program_path().string());
  for (const std::string& argument : arguments) command += " " + for_shell(argument);
  const std::filesystem::path output = streams_.path() / "output";
  const std::filesystem::path errors = streams_.path() / "errors";
  command += " >" + for_shell(output.string()) + " 2>" + for_shell(errors.string()) + " " + after;
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content_of(output), content_of(errors)};
}

Outcome Program::run(const Words& arguments, const std::string& before, const std::string& after) const {
  const ContextOptions options = for_tests();
  Words all;
  if (options.validation) all.emplace_back("--validate");
  if (!options.device.empty()) all.insert(all.end(), {"--device", options.device});
  all.insert(all.end(), arguments.begin(), arguments.end());
  return run_bare(all, before, after);
}

Json Program::run_json(Words arguments) const {
  arguments.emplace_back("--json");
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");
  return Json::parse(outcome.output);
}

::testing::AssertionResult Program::refused(const Outcome& outcome, int status, const Words& words) {
  const bool one_line =
      outcome.errors.starts_with("throng: ") && outcome.errors.find('\n') + 1 == outcome.errors.size();
  const bool has_words =
      std::ranges::all_of(words, [&](const auto& word) { return outcome.errors.find(word) != std::string::npos; });
  return ::testing::AssertionResult(outcome.status == status && outcome.output.empty() && one_line && has_words)
         << "status " << outcome.status << ", output: " << outcome.output << ", errors: " << outcome.errors;
}

std::string Program::save(const std::string& name) {
  card.json["buffers"][0] = {{"uri", "card.bin"}, {"byteLength", 4 * card.buffer.size()}};
  write("card.bin", {reinterpret_cast<const char*>(card.buffer.data()), 4 * card.buffer.size()});
  write(name, card.json.dump());
  return name;
}

void Program::set_texture(const Image& image) {
  ASSERT_NE(stbi_write_png(path("texture.png").c_str(), image.width, image.height, 4, image.pixels.data(), 0), 0);
  card.json["images"][0]["uri"] = "texture.png";
  card.json["textures"][0]["source"] = 0;
  card.material()["pbrMetallicRoughness"] = {{"baseColorTexture", {{"index", 0}}}};
}

void Program::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Program::read(const std::string& name) const { return content_of(path(name)); }

Image Program::read_picture(const std::string& name) const {
  int width = 0;
  int height = 0;
  stbi_uc* pixels = stbi_load(path(name).c_str(), &width, &height, nullptr, 4);
  if (pixels == nullptr) throw std::runtime_error(name + " is not a picture");
  Image image{
      static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {pixels, pixels + 4 * width * height}};
  stbi_image_free(pixels);
  return image;
}

}  // namespace throng::test
