// throng-demo: the `crowd` command alone, which builds without the kernel layer and so without Clang.

#include <variant>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace throng::apps;
  return run_program(argc, argv, [](const CommandLine& line, Session& session) {
    const auto* const crowd = std::get_if<CrowdCommand>(&line.command);
    if (crowd == nullptr) throw UsageError("the demo has only `crowd`; `./dev build` makes the whole command");
    run(*crowd, session);
  });
}
