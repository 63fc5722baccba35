throng_add_tests(core SOURCES result_test.cpp)
