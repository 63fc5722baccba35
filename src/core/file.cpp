#include "core/file.hpp"

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "core/fail.hpp"
#include "core/platform.hpp"

namespace throng::detail {

void write_file_atomically(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  std::filesystem::path draft = path;
  draft += fmt::format(".{:08x}.tmp", std::random_device{}());
  std::FILE* file = std::fopen(draft.string().c_str(), "wbx");
  const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                       platform::flush_to_disk(file);
  std::error_code error(written ? 0 : errno, std::generic_category());
  if (file != nullptr) std::fclose(file);
  if (written) std::filesystem::rename(draft, path, error);
  if (written && !error) return;
  std::error_code ignored;
  if (file != nullptr) std::filesystem::remove(draft, ignored);
  fail(ErrorCode::io, "cannot write {}: {}", path.string(), error.message());
}

}  // namespace throng::detail
