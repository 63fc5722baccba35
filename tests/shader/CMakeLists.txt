throng_add_tests(shader SOURCES compiler_test.cpp spirv_test.cpp LINK throng::shader)
