#include "gpu/spirv/instructions.hpp"

#include "core/fail.hpp"

namespace throng::detail::spirv {

std::vector<Instruction> parse(std::span<const std::uint32_t> words, std::string_view name) {
  constexpr std::uint32_t magic = 0x07230203;
  if (words.size() <= header_words || words[0] != magic) {
    fail(ErrorCode::invalid_argument, "'{}' was not given SPIR-V", name);
  }
  std::vector<Instruction> instructions;
  for (std::size_t at = header_words; at < words.size();) {
    const std::size_t length = words[at] >> 16;
    if (length == 0 || length > words.size() - at) {
      fail(ErrorCode::invalid_argument, "the SPIR-V of '{}' is cut short or damaged at word {}; build it again", name,
           at);
    }
    instructions.push_back({static_cast<Op>(words[at] & 0xFFFF), words.subspan(at + 1, length - 1)});
    at += length;
  }
  return instructions;
}

std::string_view text_of(std::span<const std::uint32_t> operands) noexcept {
  const std::string_view all(reinterpret_cast<const char*>(operands.data()), operands.size_bytes());
  return all.substr(0, all.find('\0'));
}

}  // namespace throng::detail::spirv
