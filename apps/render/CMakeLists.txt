find_package(meshoptimizer REQUIRED)

throng_add_app_library(render USES throng::anim SOURCES
  camera.cpp draw_list.cpp renderer.cpp
  device/canvas.cpp device/device.cpp device/device_image.cpp device/probe.cpp device/target.cpp
  geometry/bones.cpp geometry/geometry.cpp geometry/levels.cpp
  pipelines/bindings.cpp pipelines/pipelines.cpp pipelines/shaders.cpp)
target_link_libraries(throng_render PRIVATE meshoptimizer::meshoptimizer PkgConfig::stb)

set(shaders bone.frag bone.vert character.frag character.vert identity.frag identity.vert landscape.frag landscape.vert
            motion.frag motion.vert prop.frag shadow.frag shadow.vert)
list(TRANSFORM shaders PREPEND pipelines/)
throng_add_shaders(throng_render ${shaders})
