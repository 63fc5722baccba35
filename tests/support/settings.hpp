#pragma once

#include <cstdlib>
#include <string>

namespace throng::test {

/// The number in an environment variable, such as THRONG_TEST_SEEDS, or `usual` if that is not set.
inline unsigned setting(const char* name, unsigned usual) {
  const char* given = std::getenv(name);
  return given != nullptr ? static_cast<unsigned>(std::stoul(given)) : usual;
}

}  // namespace throng::test
