throng_add_tests(kernel-math SOURCES library_test.cpp names_test.cpp LINK throng_kernel_math)
target_compile_options(kernel-math-tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)

throng_add_tests(kernel-math-device SOURCES device_test.cpp folds_test.cpp LINK throng::kernel throng_kernel_math throng_test_gpu)
throng_add_kernels(kernel-math-device-tests folds.hpp functions.hpp)
