#include "throng/gltf/load.hpp"

#include <algorithm>

#include "gltf/decode/draco.hpp"
#include "gltf/decode/meshopt.hpp"
#include "gltf/import/import.hpp"
#include "gltf/io/glb.hpp"
#include "gltf/json/document.hpp"
#include "gltf/json/json_text.hpp"
#include "model/label.hpp"

namespace throng {
namespace detail::gltf {
namespace {

void check_version(const Element& root) {
  if (!root.has("asset")) root.fail("it is not glTF: its JSON has no asset");
  const Element asset = root.object("asset");
  const bool has_minimum = asset.has("minVersion");
  const std::string_view version = asset.text_or_nothing(has_minimum ? "minVersion" : "version");
  if (!version.empty() && version != "2" && !version.starts_with(has_minimum ? "2.0" : "2.")) {
    asset.fail(ErrorCode::unsupported, "version {} is not supported; export the model as glTF 2.0",
               quoted_text(version));
  }
}

/// An extension's name is its vendor, its subject and the rest, as in KHR_materials_unlit.
bool leaves_poses_alone(std::string_view extension) {
  constexpr std::string_view subjects[] = {"materials",  "texture", "lights", "technique",
                                           "techniques", "packing", "xmp"};
  extension.remove_prefix(extension.find('_') + 1);
  return std::ranges::count(subjects, extension.substr(0, extension.find('_'))) != 0;
}

void check_extensions(const Element& root) {
  constexpr std::string_view supported[] = {draco_extension, meshopt_extension, "KHR_mesh_quantization",
                                            "KHR_animation_pointer"};
  for (const std::string_view extension : root.texts("extensionsRequired")) {
    if (std::ranges::count(supported, extension) != 0 || leaves_poses_alone(extension)) continue;
    root.fail(ErrorCode::unsupported, "extensionsRequired: {} is not supported; export the model without it",
              quoted_text(extension));
  }
}

void read_model(const std::filesystem::path& file, const GltfOptions& options, Warnings& warnings, Model& model) {
  Budget budget(options.memory_budget);
  const std::string bytes = read_file(file, {}, "it", budget);
  const Chunks chunks = split_chunks(bytes);
  const Document document(prepare_json(chunks.json, budget));
  const Element root = document.root();
  check_version(root);
  check_extensions(root);

  Files files(file, options.reachable_folder, budget, warnings);
  BufferViews views(root, chunks.binary, files, budget);
  Accessors accessors(root, views, budget);
  const Import in{root, budget, warnings, files, views, accessors};
  const std::vector<TextureMapping> mappings = read_materials(in, model);
  check_memory_estimate(in, mappings);
  read_skins(in, model);
  read_nodes(in, model);
  read_meshes(in, mappings, model);
  read_morph_weights(in, model);
  read_clips(in, model);
  if (options.decode_images) read_images(in, model);
}

}  // namespace
}  // namespace detail::gltf

Model load_gltf(const std::filesystem::path& file, const GltfOptions& options) {
  const std::string name = detail::printable(detail::gltf::path_text(file));
  Model model{.name = name};
  detail::gltf::Warnings warnings;
  if (const Result<> read = detail::attempt([&] { detail::gltf::read_model(file, options, warnings, model); }); !read) {
    detail::fail(read.error().code(), "{}: {}", name, read.error().what());
  }
  if (const Result<> valid = detail::attempt([&] { validate(model); }); !valid) {
    if (valid.error().code() == ErrorCode::out_of_memory)
      detail::fail(valid.error().code(), "{}: {}", name, valid.error().what());
    throw Error(ErrorCode::bad_file, valid.error().what());
  }
  model.name = detail::as_utf8(detail::gltf::path_text(file.filename()));
  if (options.log) {
    for (const std::string& line : warnings.lines()) options.log(fmt::format("{}: {}", name, line));
  }
  return model;
}

Result<Model> try_load_gltf(const std::filesystem::path& file, const GltfOptions& options) {
  return detail::attempt([&] { return load_gltf(file, options); });
}

}  // namespace throng
