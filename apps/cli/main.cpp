#include <cstdlib>
#include <new>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/session.hpp"

int main(int argc, char** argv) {
  using namespace throng::apps;
  constexpr int usage_status = 2;
  try {
    if (const std::optional<CommandLine> line = parse_command_line(argc, argv)) {
      Session session(line->device, line->validate, line->reachable_folder);
      std::visit([&](const auto& command) { run(command, session); }, line->command);
      session.finish();
    }
    flush_output();
    return EXIT_SUCCESS;
  } catch (const UsageError& error) {
    report(error.what());
    return usage_status;
  } catch (const std::bad_alloc&) {
    report("out of memory; try a smaller model, crowd or picture");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return EXIT_FAILURE;
}
