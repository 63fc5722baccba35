#include "kernel/reloading.hpp"

#include <algorithm>
#include <filesystem>

#include "core/fail.hpp"
#include "core/platform.hpp"

namespace throng::detail::kernel {

bool has_changed(const Module& module, const ir::CompiledHeader* latest) {
  const auto differs = [](const auto& source) {
    const auto& [path, digest] = source;
    return ir::file_digest(std::string(path)) != digest;
  };
  return latest != nullptr ? std::ranges::any_of(latest->sources, differs)
                           : std::ranges::any_of(module.sources, differs);
}

ir::CompiledHeader compile_again(const Module& module) {
  std::error_code unreachable;
  std::vector<std::string> line{
      std::string(std::filesystem::exists(module.tool, unreachable) ? module.tool : "throng-embed"), "--reload",
      std::string(module.header)};
  for (std::string_view rest = module.flags; !rest.empty(); rest.remove_prefix(line.back().size() + 1))
    line.emplace_back(rest.substr(0, rest.find('\0')));
  const platform::ProgramResult result = platform::run_program(std::move(line));
  if (result.error) {
    fail(ErrorCode::io, "{} cannot be reloaded, because throng-embed is neither at {} nor in PATH ({})", module.header,
         module.tool, result.error.message());
  }
  if (!result.succeeded) fail(ErrorCode::compile_failed, "{} does not compile:\n{}", module.header, result.output);
  return ir::decode(result.output);
}

const ir::CompiledKernel& replacement_for(const ir::CompiledKernel& built, const ir::CompiledHeader& reloaded,
                                          const Module& module) {
  const auto found = std::ranges::find(reloaded.kernels, built.name, &ir::CompiledKernel::name);
  if (found == reloaded.kernels.end())
    fail(ErrorCode::compile_failed, "{}: {} is no longer a kernel, which takes a new build", module.header, built.name);
  if (found->signature != built.signature)
    fail(ErrorCode::compile_failed, "{}: the parameters of {} have changed, which takes a new build", module.header,
         built.name);
  for (const auto& [name, definition] : found->layouts) {
    const auto before = std::ranges::find(module.layouts, name, &NamedLayout::name);
    if (before == module.layouts.end() || before->definition != definition)
      fail(ErrorCode::compile_failed, "{}: {} {}, which takes a new build", module.header, name,
           before == module.layouts.end() ? "was shared with no kernel before" : "has changed");
  }
  return *found;
}

}  // namespace throng::detail::kernel
