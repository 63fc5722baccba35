# Built as a user's project would be: this folder takes nothing from the other tests. The one above it chooses the
# compiler's warnings, and sets `compat_program` to the path of the throng command.
find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Vulkan 1.2 REQUIRED)
find_program(THRONG_GLSLC glslc REQUIRED)
include(GoogleTest)

foreach(name IN ITEMS THRONG_BUILD_APPS THRONG_BUILD_BENCH THRONG_BUILD_GLTF THRONG_BUILD_TESTS THRONG_BUILD_VIEWER
                      THRONG_INSTALL)
  if(NOT DEFINED ${name})
    message(FATAL_ERROR "The option ${name} is gone")
  endif()
endforeach()

add_executable(compat-0.1-tests accessors_test.cpp core_test.cpp crowds_test.cpp gpu_test.cpp kernels_test.cpp
               models_test.cpp raw_kernels_test.cpp scene_snapshots_test.cpp scenes_test.cpp snapshots_test.cpp
               tables_test.cpp vulkan_test.cpp world_test.cpp)
target_link_libraries(compat-0.1-tests PRIVATE throng::core throng::gpu throng::shader throng::mirror throng::db
                      throng::ecs throng::kernel throng::model throng::gltf throng::anim throng::scene Vulkan::Vulkan
                      GTest::gtest_main)
target_compile_definitions(compat-0.1-tests PRIVATE COMPAT_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}"
                           COMPAT_OUTPUT="${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(compat-0.1-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                      UNITY_BUILD_BATCH_SIZE 0)
throng_add_kernels(compat-0.1-tests direction.hpp rules.hpp)
gtest_discover_tests(compat-0.1-tests TEST_PREFIX compat.0.1. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

add_executable(compat-0.1-glsl write_accessors.cpp)
target_link_libraries(compat-0.1-glsl PRIVATE throng::kernel)

add_custom_command(OUTPUT coins.glsl loot.glsl COMMAND compat-0.1-glsl DEPENDS compat-0.1-glsl)
foreach(shader IN ITEMS accessors.comp draw.comp scale.comp steer.comp)
  add_custom_command(OUTPUT ${shader}.spv DEPENDS ${shader} coins.glsl loot.glsl DEPFILE ${shader}.d VERBATIM
    COMMAND ${THRONG_GLSLC} --target-env=vulkan1.2 -O -MD -MF ${shader}.d -I ${CMAKE_CURRENT_BINARY_DIR}
            -I ${PROJECT_SOURCE_DIR}/include -o ${shader}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
  target_sources(compat-0.1-tests PRIVATE ${shader}.spv)
endforeach()

add_test(NAME compat.0.1.Command
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py ${compat_program})
