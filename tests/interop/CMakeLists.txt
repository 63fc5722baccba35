find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Vulkan 1.2 REQUIRED)
find_program(THRONG_GLSLC glslc REQUIRED)

add_executable(exiting-program exiting_program.cpp)
target_link_libraries(exiting-program PRIVATE throng::kernel)
throng_add_kernels(exiting-program render_kernels.hpp)
throng_strict(exiting-program)

throng_add_tests(interop
  SOURCES adoption_test.cpp application.cpp cache_test.cpp glsl_file_test.cpp hand_over_test.cpp
          lifetime_test.cpp long_loop_test.cpp pass_times_test.cpp push_constant_test.cpp render_test.cpp
          stale_shader_test.cpp trace_test.cpp
  LINK throng::kernel throng_test_gpu throng_test_heap TBB::tbb Vulkan::Vulkan nlohmann_json::nlohmann_json)
throng_add_kernels(interop-tests render_kernels.hpp)
target_compile_definitions(interop-tests PRIVATE THRONG_TEST_GLSLC="${THRONG_GLSLC}"
  THRONG_TEST_EXITING_PROGRAM="$<TARGET_FILE:exiting-program>")
add_dependencies(interop-tests exiting-program)
