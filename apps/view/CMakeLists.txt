find_file(THRONG_VIEWER_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
          DOC "The viewer's font. Where this file is missing at run time, it uses Dear ImGui's own")
throng_add_app_library(theme SOURCES theme.cpp USES PkgConfig::imgui)
target_compile_definitions(throng_theme PRIVATE THRONG_VIEWER_FONT="${THRONG_VIEWER_FONT}")

add_executable(throng-view controls.cpp decorations.cpp input.cpp layout.cpp main.cpp orbit.cpp picker.cpp scene.cpp screen.cpp
               swapchain.cpp troupe.cpp viewer.cpp viewport.cpp window.cpp window_device.cpp)
target_link_libraries(throng-view PRIVATE throng::kernel throng_cli throng_figure throng_inspect throng_stage throng_theme
                      PkgConfig::windowing)
throng_add_kernels(throng-view drift.hpp)
throng_embed_text(throng-view balloon.vert confetti.vert ../render/frame.glsl)
set_target_properties(throng-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
throng_strict(throng-view)
