throng_add_tests(grid SOURCES search_test.cpp LINK throng_grid throng_test_gpu)
throng_add_shaders(grid-tests probe.comp)
