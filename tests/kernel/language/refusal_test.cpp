#include <fstream>
#include <map>
#include <regex>
#include <sstream>

#include <gmock/gmock.h>

#include "core/platform.hpp"

namespace throng::test {
namespace {

/// Each error of `throng-embed`'s, with its chain of calls, by its line.
std::map<int, std::string> errors_in(const std::string& output) {
  const std::regex start(R"(refused\.txt:(\d+): error: )");
  std::map<int, std::string> errors;
  std::istringstream lines(output);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    if (std::smatch match; std::regex_search(line, match, start)) number = std::stoi(match[1]);
    errors[number] += line + '\n';
  }
  return errors;
}

TEST(Refusals, AreAllReportedAtOnceWithTheirLinesAndWhatToWrite) {
  const auto result = detail::platform::run_program({THRONG_EMBED, "--reload", THRONG_REFUSED, "-I" THRONG_INCLUDE});
  ASSERT_FALSE(result.error);
  EXPECT_FALSE(result.succeeded);
  std::map<int, std::string> errors = errors_in(result.output);
  std::ifstream header(THRONG_REFUSED);
  int number = 0;
  for (std::string line; std::getline(header, line);) {
    const std::size_t mark = line.find("  // ! ");
    if (++number; mark == std::string::npos) continue;
    std::istringstream phrases(line.substr(mark + 7));
    for (std::string phrase; std::getline(phrases, phrase, '|');)
      EXPECT_THAT(errors[number], testing::HasSubstr(phrase)) << line;
    errors.erase(number);
  }
  EXPECT_GT(number, 50);
  EXPECT_THAT(errors, testing::IsEmpty());
}

}  // namespace
}  // namespace throng::test
