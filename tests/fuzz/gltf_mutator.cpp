// Most changes of bytes only break the JSON, so most changes here keep it whole.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

namespace {

void replace_number(std::string& json, std::minstd_rand& random) {
  constexpr std::string_view numbers[] = {"-1",         "0.5",   "16",     "255",  "4096",  "65536",
                                          "4294967295", "1e-30", "999999", "3e38", "-3e38", "5120",
                                          "5121",       "5122",  "5123",   "5125", "5126",  "null"};
  const std::size_t digit = json.find_first_of("0123456789", random() % json.size());
  if (digit == std::string::npos) return;
  constexpr const char* parts = "0123456789.-e";
  const std::size_t first = json.find_last_not_of(parts, digit) + 1;
  json.replace(first, json.find_first_not_of(parts, digit) - first,
               random() % 2 == 0 ? std::to_string(random() % 9) : std::string(numbers[random() % std::size(numbers)]));
}

/// Writes an object twice, which is sound where it is an item of a list.
void repeat_object(std::string& json, std::minstd_rand& random) {
  const std::size_t list = json.find("[{", random() % json.size());
  if (list == std::string::npos) return;
  int depth = 0;
  for (std::size_t at = list + 1; at < json.size(); ++at) {
    depth += static_cast<int>(json[at] == '{') - static_cast<int>(json[at] == '}');
    if (depth > 0) continue;
    json.insert(list + 1, json.substr(list + 1, at - list) + ',');
    return;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  const auto end = static_cast<std::size_t>(std::find(bytes, bytes + size, 0) - bytes);
  const auto choice = random() % 10;
  if (end < 16 || end + 1 >= size || choice < 2) return LLVMFuzzerMutate(bytes, size, most);
  if (choice < 7) {
    const std::size_t before = size - end - 1;
    const std::size_t after = LLVMFuzzerMutate(bytes + end + 1, before, choice == 2 ? most - end - 1 : before);
    return end + 1 + std::max(before, after);
  }
  std::string input(bytes, bytes + end);
  (choice < 9 ? replace_number : repeat_object)(input, random);
  input.append(bytes + end, bytes + size);
  if (input.size() > most) return size;
  std::ranges::copy(input, bytes);
  return input.size();
}
