#include "apps/view_desktop.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace throng::test {
namespace {

/// An XWD file is a header of big-endian words, a table of colours, and here rows of blue, green, red and perhaps a
/// spare byte.
Image image_of_dump(const std::string& dump) {
  const auto word = [&](std::size_t index) {
    std::uint32_t value = 0;
    for (std::size_t byte = 0; byte < 4; ++byte)
      value = value << 8 | static_cast<std::uint8_t>(dump.at(4 * index + byte));
    return value;
  };
  Image image{.width = word(4), .height = word(5)};
  const std::size_t pixel_bytes = word(11) / 8;
  const std::size_t row_bytes = word(12);
  const std::size_t first = word(0) + std::size_t{12} * word(19);
  if (word(7) != 0 || pixel_bytes < 3 || dump.size() < first + row_bytes * image.height) {
    throw std::runtime_error("the screenshot is not in the expected form");
  }
  image.pixels.assign(std::size_t{4} * image.width * image.height, 255);
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) {
      for (std::size_t channel = 0; channel < 3; ++channel) {
        image.pixels[4 * (y * image.width + x) + channel] =
            static_cast<std::uint8_t>(dump[first + y * row_bytes + pixel_bytes * x + 2 - channel]);
      }
    }
  }
  return image;
}

}  // namespace

Process::Process(std::vector<std::string> command, const std::filesystem::path& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + command[0]);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  dup2(file, STDOUT_FILENO);
  dup2(file, STDERR_FILENO);
  execvp(arguments[0], arguments.data());
  _exit(127);
}

Process::~Process() {
  if (status()) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status() {
  if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_) status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : -1;
  return status_;
}

// The server takes a free display, and prints its number once it is ready. With -r a key that is held does not repeat.
Desktop::Desktop(const std::filesystem::path& folder)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1200x800x24", "-nolisten", "tcp", "-noreset", "-r"},
              folder / "server.log") {
  const auto has_answered = [&] {
    std::ifstream log(folder / "server.log");
    for (std::string line; std::getline(log, line) && !log.eof();) {
      if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos) display_ = "DISPLAY=:" + line;
    }
    return !display_.empty() || server_.status();
  };
  if (!eventually(has_answered) || display_.empty()) throw std::runtime_error("Xvfb does not start; install xvfb");
}

std::string Desktop::output_of(const std::string& command) const {
  FILE* pipe = popen((display_ + " " + command).c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot run " + command);
  std::string output;
  std::array<char, 1 << 16> block{};
  while (std::feof(pipe) == 0 && std::ferror(pipe) == 0) {
    output.append(block.data(), std::fread(block.data(), 1, block.size(), pipe));
  }
  if (pclose(pipe) != 0) throw std::runtime_error(command + " failed; xdotool and x11-apps must be installed");
  return output;
}

void Desktop::xdotool(const std::string& arguments) const { static_cast<void>(output_of("xdotool " + arguments)); }

Image Desktop::screenshot() const { return image_of_dump(output_of("xwd -root -silent")); }

}  // namespace throng::test
