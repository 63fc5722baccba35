throng_add_tests(compute SOURCES algorithms_test.cpp jobs_test.cpp
                 LINK throng::compute throng::mirror throng_test_gpu throng_test_heap)
