# Defines throng_clang, which only throng-embed links, and THRONG_CLANG_RESOURCES, the folder of Clang's own headers.
set(THRONG_CLANG_ROOT /usr/lib/llvm-19 CACHE PATH "Where Clang's libraries are installed")
add_library(throng_clang INTERFACE IMPORTED)
target_include_directories(throng_clang INTERFACE ${THRONG_CLANG_ROOT}/include)
target_link_libraries(throng_clang INTERFACE ${THRONG_CLANG_ROOT}/lib/libclang-cpp.so ${THRONG_CLANG_ROOT}/lib/libLLVM.so)
file(GLOB THRONG_CLANG_RESOURCES ${THRONG_CLANG_ROOT}/lib/clang/[0-9][0-9])
