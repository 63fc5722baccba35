find_package(meshoptimizer REQUIRED)

throng_add_app_library(render USES throng::anim SOURCES
  camera.cpp draw_list.cpp renderer.cpp
  device/canvas.cpp device/device.cpp device/device_image.cpp device/pick_target.cpp device/target.cpp
  geometry/bones.cpp geometry/geometry.cpp geometry/levels.cpp
  pipelines/bindings.cpp pipelines/pipelines.cpp)
target_link_libraries(throng_render PRIVATE meshoptimizer::meshoptimizer PkgConfig::stb)

set(shaders bone.frag bone.vert character.frag character.vert identity.frag identity.vert landscape.frag landscape.vert
            motion.frag motion.vert prop.frag shadow.frag shadow.vert)
# drawing_shaders.inc declares an array of SPIR-V for each: bone_frag for bone.frag.
set(declarations "")
foreach(shader IN LISTS shaders)
  string(MAKE_C_IDENTIFIER ${shader} name)
  string(APPEND declarations "constexpr std::uint32_t ${name}[] =\n#include \"${shader}.inc\"\n;\n")
endforeach()
file(CONFIGURE OUTPUT generated/drawing_shaders.inc CONTENT "${declarations}")
list(TRANSFORM shaders PREPEND pipelines/)
throng_add_shaders(throng_render ${shaders})
