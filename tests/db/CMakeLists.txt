throng_add_tests(db SOURCES compute_test.cpp layout_test.cpp LINK throng::db throng_test_gpu throng_test_heap)
target_compile_definitions(db-tests PRIVATE THRONG_TEST_SHADER_CACHE="${CMAKE_CURRENT_BINARY_DIR}/shader-cache")
