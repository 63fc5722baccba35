#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace throng::detail::kernel {

struct Captured;

/// The text of one kernel header.
struct SourceFile {
  std::string_view path;
  std::string_view text;
};

/// A type or a constant that kernel code uses, and whose meaning comes from the C++ compiler.
struct OutsideName {
  std::string_view scope;  ///< The namespace in which it is used.
  std::string_view spelling;
  Captured (*capture)() = nullptr;
};

/// What `throng_add_kernels` embeds of one header.
struct Module {
  std::span<const SourceFile> files;  ///< Each after the kernel headers that it includes, so the header itself is last.
  std::span<const OutsideName> names;
  std::span<const std::string_view> include_folders;
};

/// Where a kernel's text is: its name, and the module that has it.
struct Definition {
  std::string_view name;  ///< With its namespaces.
  const Module* module = nullptr;
};

/// A function and its text. `throng_add_kernels` defines one in namespace `kernels` for each kernel of a header.
/// `Params` has a bit for each parameter that is written `Param<T>`, the lowest for the first.
template <auto Function, std::uint64_t Params>
struct Kernel {
  using is_kernel = void;

  Definition definition;
};

}  // namespace throng::detail::kernel
