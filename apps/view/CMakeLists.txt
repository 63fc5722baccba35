find_file(THRONG_VIEWER_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
          DOC "The viewer's font. Where this file is missing at run time, it uses Dear ImGui's own")
throng_add_app_library(theme SOURCES ui/theme.cpp USES PkgConfig::imgui)
target_compile_definitions(throng_theme PRIVATE THRONG_VIEWER_FONT="${THRONG_VIEWER_FONT}")

add_executable(throng-view main.cpp viewer.cpp
  scene/characters.cpp scene/decorations.cpp scene/picker.cpp scene/scene.cpp
  ui/controls.cpp ui/layout.cpp ui/orbit.cpp ui/viewport.cpp
  window/input.cpp window/presenter.cpp window/swapchain.cpp window/window.cpp window/window_device.cpp)
target_link_libraries(throng-view PRIVATE throng::kernel throng_cli throng_figure throng_inspect throng_stage throng_theme
                      PkgConfig::windowing)
throng_add_kernels(throng-view scene/drift.hpp)
throng_embed_text(throng-view scene/balloon.vert scene/confetti.vert ../render/pipelines/frame.glsl)
set_target_properties(throng-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
throng_strict(throng-view)
