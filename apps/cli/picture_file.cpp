#include "cli/picture_file.hpp"

#include <cerrno>
#include <cstdio>
#include <new>
#include <random>

#include <fmt/core.h>
#include <stb_image_write.h>

#include "throng/core/error.hpp"

#include "cli/arguments.hpp"

namespace throng::apps {
namespace {

namespace fs = std::filesystem;

std::string encode(Image picture, bool as_jpeg) {
  std::vector<std::uint8_t>& pixels = picture.pixels;
  for (std::size_t byte = 0; byte < pixels.size() / 4 * 3; ++byte) pixels[byte] = pixels[byte + byte / 3];

  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
  };
  const auto width = static_cast<int>(picture.width);
  const auto height = static_cast<int>(picture.height);
  constexpr int jpeg_quality = 91;  // The least at which colour keeps its full resolution.
  const int done = as_jpeg ? stbi_write_jpg_to_func(append, &bytes, width, height, 3, pixels.data(), jpeg_quality)
                           : stbi_write_png_to_func(append, &bytes, width, height, 3, pixels.data(), 0);
  if (done == 0) throw std::bad_alloc();
  return bytes;
}

}  // namespace

PictureFile::PictureFile(std::string name) : name_(std::move(name)), target_(name_) {
  std::error_code error;
  const fs::file_status status = fs::status(target_, error);
  if (fs::is_other(status)) return;
  if (name_.empty() || !fs::status_known(status)) fail(error);
  if (fs::exists(status)) {
    put(target_, "ab", {});
    target_ = fs::canonical(target_);
  }
  draft_ = target_.parent_path() / fmt::format(".throng-{:08x}", std::random_device{}());
  put(draft_, "wbx", {});
  fs::remove(draft_, error);
}

void PictureFile::write(Image picture) const {
  const std::string bytes = encode(std::move(picture), has_extension(name_, ".jpg") || has_extension(name_, ".jpeg"));
  if (draft_.empty()) return put(target_, "wb", bytes);
  std::error_code error;
  try {
    put(draft_, "wbx", bytes);
    fs::rename(draft_, target_, error);
    if (error) fail(error);
  } catch (const Error&) {
    fs::remove(draft_, error);
    throw;
  }
}

void PictureFile::fail(const std::error_code& cause) const {
  throw Error(ErrorCode::io, fmt::format("cannot write '{}': {}", name_, cause.message()));
}

void PictureFile::put(const fs::path& path, const char* mode, std::string_view bytes) const {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (file == nullptr) fail({errno, std::generic_category()});
  const bool written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  const int cause = errno;
  if (std::fclose(file) != 0 || !written) fail({written ? errno : cause, std::generic_category()});
}

}  // namespace throng::apps
