#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace throng::detail {

/// Writes aside and renames, so that another process, or a run after a crash, sees all of the file or none of it.
/// It follows symbolic links, keeps the file's permissions, and clears what killed writers of this file have left.
void write_file_atomically(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace throng::detail
