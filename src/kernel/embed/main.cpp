#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "core/fail.hpp"
#include "kernel/embed/generated_header.hpp"
#include "kernel/language/text/sources.hpp"

namespace throng::detail::kernel {
namespace {

void write_text(const std::string& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  if (!file) fail(ErrorCode::io, "{} cannot be written", path);
}

std::string depfile_word(std::string_view path) {
  std::string word;
  for (const char c : path) word.append(c == ' ' || c == '#' ? "\\" : c == '$' ? "$" : "").append(1, c);
  return word;
}

void embed(const std::string& header, const std::string& output, std::span<char* const> folder_arguments) {
  std::vector<std::string> canonical;
  for (const char* folder : folder_arguments) {
    std::error_code missing;
    const std::filesystem::path path = std::filesystem::canonical(folder, missing);
    if (!missing) canonical.push_back(path.generic_string());
  }
  const std::vector<std::string_view> folders(canonical.begin(), canonical.end());
  const Sources sources(header, folders);
  write_text(output, generated_header(sources.files(), folders));

  std::string rule = depfile_word(output) + ":";
  for (const std::string& path : sources.opened()) rule.append(" ").append(depfile_word(path));
  write_text(output + ".d", rule + "\n");
}

}  // namespace
}  // namespace throng::detail::kernel

int main(int count, char** arguments) {
  if (count < 3) {
    std::fputs("usage: throng-embed HEADER OUTPUT [INCLUDE_FOLDER...]\n", stderr);
    return 2;
  }
  try {
    throng::detail::kernel::embed(arguments[1], arguments[2], {arguments + 3, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
