find_package(CLI11 REQUIRED)

add_executable(throng arguments.cpp command_line.cpp crowd.cpp crowd_report.cpp info.cpp json_writer.cpp main.cpp output.cpp
               picture_file.cpp pose.cpp progress.cpp session.cpp)
target_link_libraries(throng PRIVATE throng::gltf throng_figure throng_stage CLI11::CLI11 fmt::fmt PkgConfig::stb)
target_compile_definitions(throng PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
set_target_properties(throng PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
throng_strict(throng)
