find_package(meshoptimizer REQUIRED)

throng_add_app_library(render
  SOURCES bindings.cpp camera.cpp canvas.cpp culler.cpp device.cpp device_image.cpp geometry.cpp levels.cpp
          pipelines.cpp renderer.cpp target.cpp
  USES throng::anim)
target_link_libraries(throng_render PRIVATE meshoptimizer::meshoptimizer PkgConfig::stb)
throng_add_shaders(throng_render character.frag character.vert cull.comp landscape.frag landscape.vert
                   shadow.frag shadow.vert)
