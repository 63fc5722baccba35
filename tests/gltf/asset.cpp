#include "gltf/asset.hpp"

#include <fstream>

#include "support/errors.hpp"

namespace throng::test {

Asset::Asset() {
  options.log = [this](std::string_view line) { warnings.emplace_back(line); };
}

std::filesystem::path Asset::write(const std::string& path, std::string_view bytes) const {
  std::filesystem::path file = folder() / path;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

Model Asset::load(std::string_view file) {
  warnings.clear();
  return load_gltf(write("figure.gltf", file), options);
}

::testing::AssertionResult Asset::refuses(std::string_view file, ErrorCode code, std::string_view message) {
  const Result<Model> result = try_load_gltf(write("figure.gltf", file), options);
  if (!result && std::string_view(result.error().what()).find('\n') != std::string_view::npos) {
    return ::testing::AssertionFailure() << "more than one line: " << result.error().what();
  }
  return fails([&] { result.value(); }, code, {fmt::format("figure.gltf: {}", message)});
}

}  // namespace throng::test
