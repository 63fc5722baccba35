throng_add_tests(kernel-coherence SOURCES device_test.cpp differential_test.cpp program.cpp
                 LINK throng::kernel throng_test_gpu)
throng_add_kernels(kernel-coherence-tests physics.hpp)
set_target_properties(kernel-coherence-tests PROPERTIES UNITY_BUILD ON)
