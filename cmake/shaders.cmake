# Builds every generated file and nothing else, which is all that the linter needs.
add_custom_target(throng_generated)

function(throng_attach_generated target)
  string(MD5 key "${ARGN}")
  string(SUBSTRING ${key} 0 8 key)
  add_custom_target(${target}_generated_${key} DEPENDS ${ARGN})
  add_dependencies(${target} ${target}_generated_${key})
  add_dependencies(throng_generated ${target}_generated_${key})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# throng_add_shaders(TARGET file...): compiles each file to `<file name>.inc`, a braced list of SPIR-V words:
#   constexpr std::uint32_t pose_spirv[] =
#   #include "pose.comp.inc"
#       ;
# A shader includes files by the same paths as C++ does.
function(throng_add_shaders target)
  find_program(THRONG_GLSLC glslc REQUIRED)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    cmake_path(ABSOLUTE_PATH file)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.inc)
    add_custom_command(OUTPUT ${output} DEPENDS ${file} DEPFILE ${output}.d VERBATIM COMMENT "Compiling ${name}"
      COMMAND ${THRONG_GLSLC} --target-env=vulkan1.2 -O -Werror -mfmt=c -MD -MF ${output}.d
              -I ${PROJECT_SOURCE_DIR}/include -I ${PROJECT_SOURCE_DIR}/src -o ${output} ${file})
    list(APPEND outputs ${output})
  endforeach()
  throng_attach_generated(${target} ${outputs})
endfunction()

# throng_embed_text(TARGET file...): turns each file into `<file name>.inc`, a string literal.
function(throng_embed_text target)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    cmake_path(ABSOLUTE_PATH file)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
