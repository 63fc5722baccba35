find_package(nlohmann_json REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

throng_add_tests(apps
  SOURCES command_test.cpp crowd_test.cpp figure_test.cpp picture_test.cpp program.cpp renderer_test.cpp
  LINK throng_figure throng_stage throng::gltf throng_test_gpu nlohmann_json::nlohmann_json PkgConfig::stb)
add_dependencies(apps-tests throng)

foreach(processor IN ITEMS Gpu Cpu)
  add_test(NAME apps.Samples.MatchTheirExpectedPosesOnThe${processor}
           COMMAND ${CMAKE_COMMAND} -D PYTHON=${Python3_EXECUTABLE} -D PROGRAM=$<TARGET_FILE:throng>
                   -D SAMPLES=${THRONG_SAMPLES} -D PROCESSOR=${processor} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_samples.cmake)
  set_tests_properties(apps.Samples.MatchTheirExpectedPosesOnThe${processor} PROPERTIES
                       SKIP_REGULAR_EXPRESSION "Skipped: there are no samples" TIMEOUT 600)
endforeach()
