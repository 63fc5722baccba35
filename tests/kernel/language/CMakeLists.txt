throng_add_tests(kernel-language SOURCES agreement_test.cpp
                 LINK throng_kernel_language throng::ecs throng::db throng_test_gpu)
throng_add_kernels(kernel-language-tests agreement.hpp)
