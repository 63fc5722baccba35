throng_add_tests(grid SOURCES grid_test.cpp search_test.cpp LINK throng::kernel throng_test_gpu throng_test_heap)
throng_add_kernels(grid-tests grid_kernels.hpp)
throng_add_shaders(grid-tests probe.comp)
