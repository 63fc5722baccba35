find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET GLOBAL draco)
find_path(THRONG_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

throng_add_layer(gltf
  SOURCES decode/accessors.cpp import/attributes.cpp decode/buffer_views.cpp import/clips.cpp io/glb.cpp import/decompose.cpp json/document.cpp decode/draco.cpp
          decode/draco_decoder.cpp json/element.cpp io/file_name.cpp io/files.cpp import/forecast.cpp decode/image.cpp import/influences.cpp decode/jpeg.cpp
          json/json_text.cpp load.cpp import/materials.cpp import/meshes.cpp decode/meshopt.cpp import/nodes.cpp io/uri.cpp json/warnings.cpp
  USES model)
# stb_image's arithmetic overflows on a broken JPEG.
set_source_files_properties(decode/image.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-fwrapv>)
target_include_directories(throng_gltf SYSTEM PRIVATE ${THRONG_STB_INCLUDE_DIR})
target_link_libraries(throng_gltf PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                      meshoptimizer::meshoptimizer PkgConfig::draco)
