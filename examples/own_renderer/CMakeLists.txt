# A copy of this folder builds alone, with -DCMAKE_PREFIX_PATH=<where Throng is installed>.
cmake_minimum_required(VERSION 3.25)
project(OwnRenderer LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Throng 0.1 REQUIRED COMPONENTS anim kernel)
endif()
find_package(Vulkan 1.2 REQUIRED)
find_program(THRONG_GLSLC glslc REQUIRED)

add_executable(example-own_renderer device.cpp main.cpp pipeline.cpp renderer.cpp scene.cpp target.cpp)
target_link_libraries(example-own_renderer PRIVATE throng::anim throng::kernel Vulkan::Vulkan)
set_target_properties(example-own_renderer PROPERTIES OUTPUT_NAME own_renderer)
throng_add_kernels(example-own_renderer confetti.hpp)

# Shaders are built offline. A small program writes the render system's accessors first, and needs no device.
add_executable(example-own_renderer-glsl write_glsl.cpp)
target_link_libraries(example-own_renderer-glsl PRIVATE throng::kernel)
add_custom_command(OUTPUT confetti.glsl COMMAND example-own_renderer-glsl confetti.glsl
                   DEPENDS example-own_renderer-glsl VERBATIM)

foreach(shader IN ITEMS confetti.vert dancer.vert flat.frag)
  add_custom_command(OUTPUT ${shader}.spv DEPENDS ${shader} ${CMAKE_CURRENT_BINARY_DIR}/confetti.glsl DEPFILE ${shader}.d
    COMMAND ${THRONG_GLSLC} --target-env=vulkan1.2 -O -Werror -MD -MF ${shader}.d -I ${CMAKE_CURRENT_BINARY_DIR}
            "-I$<JOIN:$<TARGET_PROPERTY:throng::anim,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
            -o ${shader}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(example-own_renderer PRIVATE ${shader}.spv)
endforeach()
