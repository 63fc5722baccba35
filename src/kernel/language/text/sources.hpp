#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/kernel/detail/definition.hpp"

namespace throng::detail::kernel {

/// A header as it is on disk now, with the kernel headers that it includes: those that hold a `THRONG_KERNEL`.
class Sources {
 public:
  /// Throws `io` if the header cannot be read.
  Sources(const std::filesystem::path& header, std::span<const std::string_view> include_folders);
  explicit Sources(const Module& module) : Sources(module.files.back().path, module.include_folders) {}
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;

  /// In the order of `Module::files`.
  [[nodiscard]] std::span<const SourceFile> files() const noexcept { return files_; }
  /// Every file that was opened, kernel header or not.
  [[nodiscard]] std::span<const std::string> opened() const noexcept { return opened_; }

 private:
  void visit(const std::filesystem::path& path, std::span<const std::string_view> include_folders, int depth);

  std::deque<std::string> storage_;
  std::vector<SourceFile> files_;
  std::vector<std::string> opened_;
};

}  // namespace throng::detail::kernel
