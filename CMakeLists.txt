cmake_minimum_required(VERSION 3.25)
project(Throng VERSION 0.0.0 LANGUAGES C CXX
        DESCRIPTION "Tables, entities and crowds that live on the GPU and the CPU at once")

option(THRONG_BUILD_APPS "Build the throng command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_BUILD_BENCH "Build throng-bench" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_WERROR "Treat warnings in Throng's own code as errors" OFF)
set(THRONG_SAMPLES "${PROJECT_SOURCE_DIR}/../shared/gltf" CACHE PATH
    "Folder of glTF files with expected poses, for tests and benchmarks")

set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
include(cmake/layers.cmake)
include(cmake/shaders.cmake)

add_subdirectory(src/core)
add_subdirectory(src/gpu)
add_subdirectory(src/shader)
add_subdirectory(src/mirror)
add_subdirectory(src/db)
add_subdirectory(src/model)
add_subdirectory(src/gltf)
add_subdirectory(src/anim)

if(THRONG_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(THRONG_BUILD_BENCH)
  add_subdirectory(bench)
endif()
