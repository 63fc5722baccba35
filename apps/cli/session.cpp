#include "cli/session.hpp"

#include <vector>

#include <fmt/core.h>

#include "throng/gltf/load.hpp"

#include "cli/output.hpp"

namespace throng::apps {

Session::Session(std::string device, bool validate, std::string reachable_folder)
    : options_{.device = std::move(device), .validation = validate}, reachable_folder_(std::move(reachable_folder)) {
  options_.log = [this](std::string_view message) {
    ++messages_;
    report(fmt::format("validation: {}", message));
  };
}

Context& Session::context() {
  if (!context_) context_ = std::make_unique<Context>(options_);
  return *context_;
}

void Session::finish() {
  context_.reset();
  if (messages_ == 0) return;
  throw Error(ErrorCode::invalid_state, fmt::format("validation failed; messages: {}", messages_.load()));
}

RiggedModel Session::load(const std::string& file, Images images) const {
  // Warnings wait, so that a file that cannot be loaded or rigged gets one line only.
  std::vector<std::string> warnings;
  RiggedModel loaded{load_gltf(file, {.on_warning = [&](std::string_view warning) { warnings.emplace_back(warning); },
                                      .decode_images = images == Images::decode,
                                      .reachable_folder = reachable_folder_})};
  for (const std::string& warning : warnings) report("warning: " + warning);
  return loaded;
}

}  // namespace throng::apps
