#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "gltf/json/element.hpp"
#include "gltf/json/limits.hpp"
#include "gltf/json/warnings.hpp"

namespace throng::detail::gltf {

std::string path_text(const std::filesystem::path& path);

/// The bytes of a regular file. Errors call it `what`.
std::string read_file(const std::filesystem::path& file, const Element& where, std::string_view what, Budget& budget);

/// Finds and reads what a model's URIs name. They reach only their own data, and regular files under the model's folder
/// or the reachable folder, wherever links lead.
class Files {
 public:
  Files(const std::filesystem::path& model, const std::filesystem::path& reachable_folder, Budget& budget,
        Warnings& warnings);

  /// The bytes behind the `uri` of a buffer or an image.
  std::string read(const Element& owner);

 private:
  /// A folder's entries by their folded names.
  using Listing = std::multimap<std::string, std::filesystem::path>;

  std::filesystem::path locate(const Element& owner, std::string_view uri);
  /// Where `path` really leads, with names matched as loosely as Windows and macOS match them; empty if nowhere.
  std::filesystem::path resolve(const Element& owner, const std::filesystem::path& path);
  const Listing& listing(const std::filesystem::path& folder);
  [[nodiscard]] bool is_reachable(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  std::filesystem::path reachable_folder_;
  std::map<std::filesystem::path, Listing> listings_;
  Budget& budget_;
  Warnings& warnings_;
};

}  // namespace throng::detail::gltf
