# Debian's shared shaderc does not link alone; the combined static library does.
pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc_combined spirv)

throng_add_layer(shader USES gpu SOURCES compiler.cpp diagnostics.cpp glsl_file.cpp
  spirv/check_indices.cpp spirv/leave_loops.cpp spirv/local_layouts.cpp spirv/module.cpp spirv/post_process.cpp
  spirv/precise_floats.cpp spirv/push_constants.cpp spirv/store_alignments.cpp)
target_link_libraries(throng_shader PRIVATE PkgConfig::shaderc)
target_compile_definitions(throng_shader PRIVATE THRONG_SHADERC_VERSION="${shaderc_shaderc_combined_VERSION}")
