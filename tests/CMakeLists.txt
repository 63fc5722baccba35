find_package(GTest REQUIRED)
include(GoogleTest)

add_library(throng_test_support INTERFACE)
target_include_directories(throng_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(throng_test_support INTERFACE throng::core fmt::fmt GTest::gmock GTest::gtest_main)
# Tests spend their time in the library and in the compiler, not in their own code.
target_compile_options(throng_test_support INTERFACE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

# throng_add_tests(NAME SOURCES file... LINK target...): the program tests/NAME-tests, and a CTest test for each case.
function(throng_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}-tests ${arg_SOURCES})
  target_link_libraries(${name}-tests PRIVATE throng_test_support ${arg_LINK})
  set_target_properties(${name}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  throng_strict(${name}-tests)
  target_compile_options(${name}-tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-conversion>)
  gtest_discover_tests(${name}-tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(shader)
add_subdirectory(mirror)
add_subdirectory(db)
add_subdirectory(model)
add_subdirectory(gltf)
add_subdirectory(anim)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME tools.CheckLayers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tools/check_layers_test.py)
