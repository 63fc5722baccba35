#include <type_traits>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace throng::apps;
  return run_program(argc, argv, [&](const CommandLine& line, Session& session) {
    const auto act = [&]<class Command>(const Command& command) {
      if constexpr (std::is_same_v<Command, ViewCommand>) {
        start_viewer(argv);
      } else {
        run(command, session);
      }
    };
    std::visit(act, line.command);
  });
}
