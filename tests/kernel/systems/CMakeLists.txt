throng_add_tests(kernel SOURCES bad_input_test.cpp chance_test.cpp checks_test.cpp failure_test.cpp glsl_kernel_test.cpp
                         landing_test.cpp names_test.cpp narrow_test.cpp output_test.cpp parameters_test.cpp
                         reload_test.cpp room_test.cpp snapshot_test.cpp
                 LINK throng::kernel throng_test_gpu throng_test_heap)
throng_add_kernels(kernel-tests awkward.hpp habits.hpp narrow.hpp rules.hpp tuning.hpp)
set_target_properties(kernel-tests PROPERTIES UNITY_BUILD ON)
