find_package(CLI11 REQUIRED)

# What the command and the viewer share.
throng_add_app_library(cli SOURCES arguments.cpp command_line.cpp output.cpp program.cpp session.cpp
                       USES throng::anim throng::gltf)
target_link_libraries(throng_cli PRIVATE CLI11::CLI11)
target_compile_definitions(throng_cli PRIVATE THRONG_VERSION="${PROJECT_VERSION}")

add_executable(throng crowd.cpp crowd_report.cpp info.cpp json_writer.cpp main.cpp picture_file.cpp platform.cpp
               pose.cpp progress.cpp view.cpp)
target_link_libraries(throng PRIVATE throng_cli throng_figure throng_stage throng::scene fmt::fmt PkgConfig::stb)
set_target_properties(throng PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
throng_strict(throng)
