# throng_add_kernels(TARGET header...): compiles each kernel header NAME.hpp and writes NAME.kernels.hpp, which the
# target's sources include. It holds a constant in namespace `kernels` for each kernel, with its code for the GPU.
function(throng_add_kernels target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated/${target})
  file(MAKE_DIRECTORY ${folder})
  set(outputs "")
  foreach(header IN LISTS ARGN)
    cmake_path(GET header STEM LAST_ONLY name)
    cmake_path(ABSOLUTE_PATH header NORMALIZE)
    set(output ${folder}/${name}.kernels.hpp)
    add_custom_command(OUTPUT ${output} DEPENDS ${header} throng::embed DEPFILE ${output}.d
      COMMAND throng::embed ${header} ${output} "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
              "$<$<BOOL:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>>:-D$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,;-D>>"
              "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>" $<$<NOT:$<CONFIG:Debug>>:-DNDEBUG>
      COMMENT "Embedding the kernels of ${name}" COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs ${output})
  endforeach()

  string(MD5 key "${outputs}")
  string(SUBSTRING ${key} 0 8 key)
  add_custom_target(${target}_kernels_${key} DEPENDS ${outputs})
  add_dependencies(${target} ${target}_kernels_${key})
  if(TARGET throng_generated)
    add_dependencies(throng_generated ${target}_kernels_${key})
  endif()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
