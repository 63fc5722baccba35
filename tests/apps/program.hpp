#pragma once

#include <string>
#include <vector>

#include <glm/vec3.hpp>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "throng/model/mesh.hpp"

#include "support/scratch_folder.hpp"

namespace throng::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using ::testing::HasSubstr;

/// `word` quoted for `std::system`.
[[nodiscard]] std::string for_shell(std::string_view word);

/// The build puts the program one folder above the tests.
[[nodiscard]] std::filesystem::path program_path();

/// How a run of the program ended, and what it printed.
struct Outcome {
  int status = -1;
  std::string output;
  std::string errors;
};

/// Builds a small glTF file for the program to load. It starts as node 0, "Card": an upright magenta square with no
/// normals, from (-1, 0, 0) to (1, 2, 0), whose texture coordinates start at its top left.
class CardFile {
 public:
  CardFile();

  /// Returns the new accessor, of floats.
  std::size_t add(const std::string& type, const std::vector<float>& values);
  /// A linear clip that moves node 0.
  void add_clip(const std::string& name, const std::vector<float>& times, const std::vector<float>& translations);
  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  Json& material() { return json["materials"][0]; }

  Json json;
  std::vector<float> buffer;
};

/// Runs the real program, in a folder of its own.
class Program : public ::testing::Test {
 protected:
  /// With the device and the validation of `for_tests`. `before` and `after` are shell text around the command.
  Outcome run(const Words& arguments, const std::string& before = "", const std::string& after = "") const;
  /// With only the arguments given.
  Outcome run_bare(const Words& arguments, const std::string& before = "", const std::string& after = "") const;
  /// Adds `--json`, and expects success and no message.
  Json run_json(Words arguments) const;

  /// Whether the program printed nothing but one line on standard error, with `words` in it, and ended with `status`.
  static ::testing::AssertionResult refused(const Outcome& outcome, int status, const Words& words);

  /// Writes `card` and its buffer, and returns the name.
  std::string save(const std::string& name = "card.gltf");
  /// Gives the card a white material with this texture.
  void set_texture(const Image& image);
  void write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] Image read_picture(const std::string& name) const;
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }

  /// Shell text under which the loader finds no driver.
  static constexpr const char* without_vulkan = "VK_DRIVER_FILES=none.json VK_ICD_FILENAMES=none.json";

  CardFile card;

 private:
  ScratchFolder folder_;
  ScratchFolder streams_;
};

inline glm::vec3 vec3_of(const Json& numbers) {
  return {numbers.at(0).get<float>(), numbers.at(1).get<float>(), numbers.at(2).get<float>()};
}

}  // namespace throng::test
