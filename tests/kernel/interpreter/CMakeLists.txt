throng_add_tests(kernel-exact SOURCES exact_floats_test.cpp interpreter_test.cpp LINK throng::kernel throng_test_gpu)
throng_add_kernels(kernel-exact-tests swarm.hpp tangles.hpp)
set_target_properties(kernel-exact-tests PROPERTIES UNITY_BUILD ON)
