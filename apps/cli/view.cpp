#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include "throng/core/error.hpp"

#include "cli/commands.hpp"

namespace throng::apps {

void start_viewer(char* const* argv) {
  const std::filesystem::path viewer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("throng-view");
  execv(viewer.c_str(), argv);
  const std::string reason = std::generic_category().message(errno);
  throw Error(ErrorCode::not_found,
              fmt::format("cannot start the viewer, {}: {}; it is built where GLFW and Dear ImGui are installed, and "
                          "`throng crowd --out crowd.png` draws without it",
                          viewer.string(), reason));
}

}  // namespace throng::apps
