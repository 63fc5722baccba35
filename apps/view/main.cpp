#include "view/viewer.hpp"

namespace throng::apps {
namespace {

void view(const CommandLine& line, Session& session) {
  const auto* command = std::get_if<ViewCommand>(&line.command);
  if (command == nullptr) throw UsageError("this program is the viewer alone; start it with `throng view`");
  const ViewedModel viewed(command->file, session);
  Window window(viewed.rig.name() + " - Throng", {command->size.width, command->size.height});
  const WindowDevice device(window, session.options());
  Context context({.adopt = &device.vulkan(), .log = session.options().log});
  const std::unique_ptr<Trace> trace = session.trace(context);
  Viewer(window, device, context, viewed, *command).run();
  if (trace) trace->finish();
}

}  // namespace
}  // namespace throng::apps

int main(int argc, char** argv) { return throng::apps::run_program(argc, argv, &throng::apps::view); }
