#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>

#include <fmt/core.h>

#include "fuzz/target.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks for these names.

/// `--seeds=FOLDER`, which libFuzzer itself passes over, writes the seeds there first.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  constexpr std::string_view flag = "--seeds=";
  for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
    if (!argument.starts_with(flag)) continue;
    const std::filesystem::path folder = argument.substr(flag.size());
    std::filesystem::create_directories(folder);
    int number = 0;
    for (const std::string& seed : throng::fuzz::seeds()) {
      std::ofstream(folder / fmt::format("seed-{}", number++), std::ios::binary) << seed;
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  throng::fuzz::accepts({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
