# The math library as the CPU runs it. It needs only core.
add_library(throng_kernel_math STATIC native.cpp)
set_target_properties(throng_kernel_math PROPERTIES EXPORT_NAME kernel_math POSITION_INDEPENDENT_CODE ON)
target_include_directories(throng_kernel_math PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(throng_kernel_math PUBLIC throng::core)
target_compile_options(throng_kernel_math PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-fast-math -ffp-contract=off>)
throng_strict(throng_kernel_math)
