throng_add_tests(kernel-population SOURCES device_path_test.cpp differential_test.cpp failure_test.cpp
                 long_turnover_test.cpp random_ecology.cpp random_ensembles_test.cpp random_failures_test.cpp
                 random_loss_test.cpp random_stretches_test.cpp
                 LINK throng::kernel throng_test_gpu throng_test_heap)
throng_add_kernels(kernel-population-tests ecology.hpp)
set_target_properties(kernel-population-tests PROPERTIES UNITY_BUILD ON)

throng_add_tests(kernel-room SOURCES spare_room_test.cpp LINK throng::kernel throng_test_gpu)
throng_add_kernels(kernel-room-tests herd.hpp)
