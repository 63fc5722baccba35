find_package(benchmark REQUIRED)

add_executable(throng-bench anim_cases.cpp anim_models.cpp db_cases.cpp harness.cpp limit_cases.cpp main.cpp)
target_link_libraries(throng-bench PRIVATE throng::anim throng::db throng::gltf benchmark::benchmark)
target_compile_definitions(throng-bench PRIVATE THRONG_SAMPLES="${THRONG_SAMPLES}")
set_target_properties(throng-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
throng_add_shaders(throng-bench copy.comp)
throng_strict(throng-bench)
