throng_add_tests(gpu SOURCES commands_test.cpp context_test.cpp lanes_test.cpp pacing_test.cpp platform_test.cpp
                 LINK throng::mirror throng_test_gpu)
throng_add_shaders(gpu-tests add.comp echo.comp)
