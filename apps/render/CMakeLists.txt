find_package(meshoptimizer REQUIRED)

throng_add_app_library(render
  SOURCES bindings.cpp bones.cpp camera.cpp canvas.cpp device.cpp device_image.cpp draw_list.cpp geometry.cpp levels.cpp
          pipelines.cpp probe.cpp renderer.cpp shaders.cpp target.cpp
  USES throng::anim)
target_link_libraries(throng_render PRIVATE meshoptimizer::meshoptimizer PkgConfig::stb)
throng_add_shaders(throng_render bone.frag bone.vert character.frag character.vert identity.frag identity.vert
                   landscape.frag landscape.vert motion.frag motion.vert prop.frag shadow.frag shadow.vert)
