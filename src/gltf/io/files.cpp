#include "gltf/io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <new>

#include <utf8proc.h>

#include "gltf/io/uri.hpp"
#include "model/label.hpp"

namespace throng::detail::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_path_bytes = 4096;

fs::path utf8_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

/// Equal for names that Windows or macOS take for the same: those that differ only in letter case, or in whether their
/// accents are composed. A name that is not UTF-8 equals only itself.
std::string folded_name(const fs::path& name) {
  const std::u8string text = name.u8string();
  constexpr auto folding = static_cast<utf8proc_option_t>(UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str()), 0, &folded, folding);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return size < 0 ? path_text(name) : std::string(folded, folded + size);
}

/// Absolute, with the links in the part that exists followed. Empty if they cannot be.
fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return real.has_filename() ? real : real.parent_path();
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_under(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// The name that leads from `from` down towards `folder`, if `name` is a spelling of it; or else empty.
fs::path step_towards(const fs::path& folder, const fs::path& from, const fs::path& name) {
  const auto [left, step] = std::ranges::mismatch(from, folder);
  if (left != from.end() || step == folder.end()) return {};
  return folded_name(*step) == folded_name(name) ? *step : fs::path();
}

/// On any system.
bool is_absolute_path(std::string_view path) { return path.starts_with('/') || path.find(":/") == 1; }

}  // namespace

std::string path_text(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string read_file(const fs::path& file, const Element& where, std::string_view what, Budget& budget) {
  std::error_code error;
  // A pipe or a device could block, or never end.
  if (!fs::is_regular_file(file, error) && !error) where.fail(ErrorCode::io, "{} is not a regular file", what);
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) where.fail(ErrorCode::io, "{} cannot be read: {}", what, error.message());
  check_limit(where, size, max_file_bytes, "bytes in one file");
  budget.spend(where, size);

  std::ifstream stream(file, std::ios::binary);
  if (!stream) where.fail(ErrorCode::io, "{} cannot be read: {}", what, std::generic_category().message(errno));
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    where.fail(ErrorCode::io, "{} cannot be read past byte {}", what, stream.gcount());
  }
  return bytes;
}

Files::Files(const fs::path& model, const fs::path& reachable_folder, Budget& budget, Warnings& warnings)
    : folder_(real_path(model.has_parent_path() ? model.parent_path() : ".")),
      reachable_folder_(reachable_folder.empty() ? folder_ : real_path(reachable_folder)),
      budget_(budget),
      warnings_(warnings) {}

std::string Files::read(const Element& owner) {
  owner.require("uri");
  const std::string_view uri = owner.text("uri");
  const std::string scheme = uri_scheme(uri);
  if (scheme == "data") {
    budget_.spend(owner, uri.size());
    std::optional<std::string> bytes = decode_data_uri(uri);
    if (!bytes) owner.fail("its data URI is not valid base64");
    return std::move(*bytes);
  }
  if (!scheme.empty() && scheme != "file") {
    owner.fail(ErrorCode::unsupported, "{} is not a local file; save it beside the model and refer to it by name",
               quoted_text(uri));
  }
  check_limit(owner, uri.size(), max_path_bytes, "bytes in a path");
  return read_file(locate(owner, uri), owner, quoted_text(uri), budget_);
}

fs::path Files::locate(const Element& owner, std::string_view uri) {
  const std::vector<std::string> readings = uri_readings(uri);
  bool leaves = false;
  for (const std::string& reading : readings) {
    const fs::path place = resolve(owner, utf8_path(reading));
    if (is_reachable(place) && is_present(place)) return place;
    leaves = leaves || (!place.empty() && !is_reachable(place));
  }
  // An absolute path is usually one on the author's machine, for a file that has since travelled with the model.
  if (!readings.empty() && is_absolute_path(readings.front())) {
    const fs::path place = resolve(owner, utf8_path(readings.front()).filename());
    if (is_reachable(place) && is_present(place)) {
      warnings_.add(owner, "{} is out of reach; the file of that name beside the model is used", quoted_text(uri));
      return place;
    }
  }
  if (leaves) {
    owner.fail(ErrorCode::io,
               "{} is outside the model's folder; move it there, or name a reachable folder that holds it",
               quoted_text(uri));
  }
  owner.fail(ErrorCode::io, "{} is missing from {}", quoted_text(uri), quoted_text(path_text(folder_)));
}

fs::path Files::resolve(const Element& owner, const fs::path& path) {
  // Dots go first, as in any URI. Otherwise "missing/../link" would end at the link without following it.
  fs::path wanted = real_path((folder_ / path).lexically_normal());
  if (wanted.empty() || is_present(wanted)) return wanted;
  fs::path found;
  for (const fs::path& name : wanted) {
    if (is_present(found / name)) {
      found /= name;
      continue;
    }
    found = real_path(found);
    if (!is_reachable(found)) {
      // No folder out of reach is listed, so only the names on the way to one in reach can match.
      fs::path step = step_towards(folder_, found, name);
      if (step.empty()) step = step_towards(reachable_folder_, found, name);
      if (step.empty()) return found;
      found /= step;
      continue;
    }
    const auto [first, last] = listing(found).equal_range(folded_name(name));
    if (first == last) return {};
    if (std::next(first) != last) {
      owner.fail(ErrorCode::io, "{} could be {} or {}; spell it as the file is spelled", quoted_text(path_text(name)),
                 quoted_text(path_text(first->second)), quoted_text(path_text(std::next(first)->second)));
    }
    found /= first->second;
  }
  return real_path(found);
}

const Files::Listing& Files::listing(const fs::path& folder) {
  const auto [known, is_new] = listings_.try_emplace(folder);
  if (!is_new) return known->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path name = entry->path().filename();
    known->second.emplace(folded_name(name), name);
  }
  return known->second;
}

bool Files::is_reachable(const fs::path& path) const {
  return is_under(path, folder_) || is_under(path, reachable_folder_);
}

}  // namespace throng::detail::gltf
