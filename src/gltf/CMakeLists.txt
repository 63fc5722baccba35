find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET GLOBAL draco)
find_path(THRONG_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

throng_add_layer(gltf
  SOURCES accessors.cpp attributes.cpp buffer_views.cpp clips.cpp container.cpp decompose.cpp document.cpp draco.cpp
          draco_decoder.cpp element.cpp file_name.cpp files.cpp forecast.cpp image.cpp influences.cpp jpeg.cpp
          json_text.cpp load.cpp materials.cpp meshes.cpp meshopt.cpp nodes.cpp uri.cpp warnings.cpp
  USES model)
# stb_image's arithmetic overflows on a broken JPEG.
set_source_files_properties(image.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-fwrapv>)
target_include_directories(throng_gltf SYSTEM PRIVATE ${THRONG_STB_INCLUDE_DIR})
target_link_libraries(throng_gltf PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                      meshoptimizer::meshoptimizer PkgConfig::draco)
