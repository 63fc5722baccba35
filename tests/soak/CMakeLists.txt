throng_add_tests(soak SOURCES soak_test.cpp LINK throng::scene throng_test_gpu throng_test_heap)
throng_add_kernels(soak-tests mayflies.hpp)
