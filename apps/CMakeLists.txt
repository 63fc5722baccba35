pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

# throng_add_app_library(NAME SOURCES file... USES target...): throng_NAME, a part of the programs that is not installed.
function(throng_add_app_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(throng_${name} STATIC ${arg_SOURCES})
  target_include_directories(throng_${name} PUBLIC ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(throng_${name} PUBLIC ${arg_USES} PRIVATE fmt::fmt)
  throng_strict(throng_${name})
endfunction()

add_subdirectory(figure)
add_subdirectory(render)
add_subdirectory(stage)
add_subdirectory(cli)
if(NOT THRONG_BUILD_APPS)
  return()
endif()

# Dear ImGui changed how it takes input and how its Vulkan back end starts in later releases.
pkg_check_modules(imgui QUIET IMPORTED_TARGET GLOBAL imgui<1.90)
pkg_check_modules(windowing QUIET IMPORTED_TARGET glfw3>=3.3 vulkan)
if(imgui_FOUND AND windowing_FOUND)
  set(can_build_viewer ON)
endif()
option(THRONG_BUILD_VIEWER "Build throng-view, which needs GLFW and Dear ImGui" ${can_build_viewer})
if(THRONG_BUILD_VIEWER AND NOT can_build_viewer)
  message(FATAL_ERROR "The viewer needs GLFW, the Vulkan loader and Dear ImGui before 1.90 (libglfw3-dev, libvulkan-dev "
                      "and libimgui-dev). Install them, or pass -DTHRONG_BUILD_VIEWER=OFF")
elseif(THRONG_BUILD_VIEWER)
  add_subdirectory(inspect)
  add_subdirectory(view)
endif()
