#include <cstdlib>
#include <new>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/session.hpp"

namespace throng::apps {

int run_program(int argc, const char* const* argv, FunctionRef<void(const CommandLine&, Session&)> act) {
  constexpr int usage_status = 2;
  try {
    if (const std::optional<CommandLine> line = parse_command_line(argc, argv)) {
      Session session(*line);
      act(*line, session);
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

}  // namespace throng::apps
