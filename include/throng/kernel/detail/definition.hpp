#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "throng/ecs/component_type.hpp"

namespace throng::detail::kernel {

/// A component that a command names.
struct NamedComponent {
  std::string_view name;  ///< In C++.
  const ecs::ComponentType* type = nullptr;
};

/// A constant that kernels read, and whose value only the running program knows.
struct OutsideConstant {
  std::string_view name;
  const void* (*address)() = nullptr;
};

/// A type or constant that kernels share with the program, and its definition in words, which a reload must not change.
struct NamedLayout {
  std::string_view name;
  std::string_view definition;
};

/// One of the user's files, and a hash of what it held at the build.
struct SourceFile {
  std::string_view path;
  std::uint64_t digest = 0;
};

/// What `throng_add_kernels` embeds of one header: what its kernels need of the program, and how to compile it again.
struct Module {
  std::span<const NamedComponent> components;
  std::span<const OutsideConstant> constants;
  std::span<const NamedLayout> layouts;
  std::span<const SourceFile> sources;
  std::string_view tool;
  std::string_view header;
  std::string_view flags;  ///< Each ends with a zero byte.
};

/// A kernel as `throng-embed` compiled it.
struct Definition {
  std::string_view name;  ///< With its namespaces.
  const Module* module = nullptr;
  std::string_view code;
  bool prints = false;
};

/// A function and its code for the GPU. `throng_add_kernels` defines one in namespace `kernels` for each kernel of a
/// header. `Params` has a bit for each parameter that is written `Param<T>`, the lowest for the first.
template <auto Function, std::uint64_t Params>
struct Kernel {
  using is_kernel = void;

  Definition definition;
};

}  // namespace throng::detail::kernel
