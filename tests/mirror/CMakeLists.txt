throng_add_tests(mirror SOURCES mirror_test.cpp transfer_test.cpp LINK throng::mirror throng_test_gpu)
throng_add_shaders(mirror-tests bump.comp)
