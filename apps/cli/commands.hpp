#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cli/arguments.hpp"

namespace throng::apps {

class Session;

struct PoseCommand {
  std::string file;
  std::optional<std::string> clip;
  std::optional<double> time;
  bool vertices = false;
  bool cpu = false;
  bool json = false;
};

struct CrowdCommand {
  std::optional<std::string> file;
  std::uint32_t count = 2000;
  std::uint32_t frames = 5;
  std::vector<std::string> clips;
  std::optional<std::string> out;
  PictureSize size{1600, 900};
  bool json = false;
};

struct InfoCommand {
  std::optional<std::string> file;
  bool json = false;
};

void run(const PoseCommand& command, Session& session);
void run(const CrowdCommand& command, Session& session);
void run(const InfoCommand& command, Session& session);

struct CommandLine {
  std::variant<PoseCommand, CrowdCommand, InfoCommand> command;
  std::string device;
  bool validate = false;
  std::string reachable_folder;
};

/// Empty once it has answered `--help` or `--version`. Throws a `UsageError` for a mistake.
[[nodiscard]] std::optional<CommandLine> parse_command_line(int argc, const char* const* argv);

}  // namespace throng::apps
