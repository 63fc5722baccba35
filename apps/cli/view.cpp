#include <filesystem>
#include <string>

#include <fmt/core.h>

#include "throng/core/error.hpp"

#include "cli/commands.hpp"
#include "cli/platform.hpp"

namespace throng::apps {

void start_viewer(char* const* argv) {
  const std::filesystem::path viewer = platform::own_program().replace_filename("throng-view");
  const std::string reason = platform::become(viewer, argv).message();
  throw Error(ErrorCode::not_found,
              fmt::format("cannot start the viewer, {}: {}; it is built where GLFW and Dear ImGui are installed, and "
                          "`throng crowd --out crowd.png` draws without it",
                          viewer.string(), reason));
}

}  // namespace throng::apps
