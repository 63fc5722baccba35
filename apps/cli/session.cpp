#include "cli/session.hpp"

#include <vector>

#include <fmt/core.h>

#include "throng/gltf/load.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace throng::apps {

Session::Session(const CommandLine& line)
    : options_{.device = line.device, .validation = line.validate},
      reachable_folder_(line.reachable_folder),
      trace_file_(line.trace) {
  options_.log = [this](std::string_view message) {
    if (!options_.validation) return report(fmt::format("warning: {}", message));
    ++messages_;
    report(fmt::format("validation: {}", message));
  };
}

Context& Session::context() {
  if (context_) return *context_;
  context_ = std::make_unique<Context>(options_);
  trace_ = trace(*context_);
  return *context_;
}

std::unique_ptr<Trace> Session::trace(Context& context) const {
  return trace_file_ ? std::make_unique<Trace>(context, *trace_file_) : nullptr;
}

void Session::finish() {
  if (trace_) trace_->finish();
  trace_.reset();
  context_.reset();
  if (messages_ == 0) return;
  throw Error(ErrorCode::invalid_state, fmt::format("validation failed; messages: {}", messages_.load()));
}

RiggedModel Session::load(const std::string& file, Images images) const {
  // Warnings wait, so that a file that cannot be loaded or rigged gets one line only.
  std::vector<std::string> warnings;
  RiggedModel loaded{load_gltf(file, {.log = [&](std::string_view warning) { warnings.emplace_back(warning); },
                                      .decode_images = images == Images::decode,
                                      .reachable_folder = reachable_folder_})};
  for (const std::string& warning : warnings) report("warning: " + warning);
  return loaded;
}

}  // namespace throng::apps
