#include "throng/gpu/shader_check.hpp"

#include <array>
#include <map>
#include <optional>

#include "core/fail.hpp"
#include "core/schema/layout_stamp.hpp"
#include "gpu/spirv/instructions.hpp"

namespace throng {
namespace detail {
namespace {

/// Finds mirror.glsl's `ThrongRoot` among a shader's types. An optimiser drops names and unused constants, but keeps
/// the shape of a buffer, so that is what carries the version.
class RootFinder {
 public:
  /// Takes the module's instructions in order. Gives the layout's version when this one declares the root.
  std::optional<std::uint32_t> read(const spirv::Instruction& instruction) {
    const auto& [op, operands] = instruction;
    if (op == spirv::Op::member_decorate && operands.size() == 4 && operands[2] == spirv::offset_decoration) {
      if (operands[1] < root_offsets.size()) offsets_[operands[0]][operands[1]] = operands[3];
    } else if (op == spirv::Op::constant && operands.size() == 3) {
      constants_[operands[1]] = operands[2];
    } else if (op == spirv::Op::type_array && operands.size() == 3) {
      lengths_[operands[0]] = constants_[operands[2]];
    } else if (op == spirv::Op::type_struct && operands.size() > root_offsets.size()) {
      const std::span<const std::uint32_t> members = operands.subspan(1);
      const bool is_root =
          offsets_[operands[0]] == root_offsets && lengths_[members[3]] == 4 && lengths_[members[4]] == 1024;
      if (is_root) return members.size() > root_offsets.size() ? lengths_[members.back()] : 1;
    }
    return std::nullopt;
  }

 private:
  using Offsets = std::array<std::uint32_t, 5>;
  static constexpr Offsets root_offsets = {0, 4, 8, 16, 32};

  // By id.
  std::map<std::uint32_t, Offsets> offsets_;
  std::map<std::uint32_t, std::uint32_t> constants_;
  std::map<std::uint32_t, std::uint32_t> lengths_;
};

}  // namespace
}  // namespace detail

void check_shader_layout(std::span<const std::uint32_t> spirv, std::string_view name) {
  detail::RootFinder finder;
  for (const detail::spirv::Instruction& instruction : detail::spirv::parse(spirv, name)) {
    const std::optional<std::uint32_t> version = finder.read(instruction);
    if (!version || *version == detail::layout_version) continue;
    detail::fail(ErrorCode::invalid_argument,
                 "'{}' was built with the GLSL of another version of Throng, whose layout of memory is {} and not {}; "
                 "generate its accessors and compile it again",
                 name, *version, detail::layout_version);
  }
}

}  // namespace throng
