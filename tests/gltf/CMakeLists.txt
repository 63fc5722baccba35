find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)

throng_add_tests(gltf
  SOURCES asset.cpp clips_test.cpp compression_test.cpp errors_test.cpp files_test.cpp materials_test.cpp
          meshes_test.cpp nodes_test.cpp
  LINK throng::gltf nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer PkgConfig::draco)
target_include_directories(gltf-tests SYSTEM PRIVATE ${THRONG_STB_INCLUDE_DIR})
