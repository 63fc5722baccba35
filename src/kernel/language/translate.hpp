#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/kernel/detail/captured.hpp"
#include "throng/kernel/detail/definition.hpp"

#include "core/schema/glsl_types.hpp"

namespace throng::detail::kernel {

/// One kernel in GLSL. A shader is `types.text()`, the preamble, the definitions of the parameters' types and of their
/// `throng_` functions, the body, and a `main` that calls the entry. It needs `GL_GOOGLE_cpp_style_line_directive`.
struct Translation {
  struct Parameter {
    std::string name;
    std::string type;  ///< In GLSL. Empty for a filter, which the GLSL function does not take.
    bool inout = false;
    std::string spelling;  ///< Of its C++ type. Equal spellings mean equal types and access.
  };
  struct Component {
    const ecs::ComponentType* type = nullptr;
    std::string name;  ///< In GLSL.
  };

  std::string preamble;  ///< Math functions, the structs of tags, `ThrongField_uint` and `ThrongField_int`.
  std::string body;      ///< The constants and functions that the kernel reaches.
  std::string entry;
  std::vector<Parameter> parameters;
  std::vector<Component> components;  ///< What the body may pass to `throng_put`.
};

/// Translates the function whose qualified name is `kernel`, and declares the types that it needs, `Entity` always, in
/// `types`. `files` are the module's own or a newer version of them. Throws `compile_failed` with a file and a line.
[[nodiscard]] Translation translate(std::span<const SourceFile> files, const Module& names, std::string_view kernel,
                                    GlslTypes& types);

/// What GLSL calls `Name<A, B&>`, given the arguments' declared names, such as "Position", "uint" or "16".
[[nodiscard]] std::string template_glsl_name(std::string_view name, std::span<const std::string_view> arguments);

}  // namespace throng::detail::kernel
