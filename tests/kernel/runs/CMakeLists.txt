throng_add_tests(runs SOURCES condition_test.cpp ensemble_test.cpp many_ticks_test.cpp LINK throng::kernel throng_test_gpu)
throng_add_kernels(runs-tests outbreak.hpp)
set_target_properties(runs-tests PROPERTIES UNITY_BUILD ON)
