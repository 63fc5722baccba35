add_library(throng_test_gpu STATIC fault_driver.cpp gpu.cpp lasting_device.cpp)
target_link_libraries(throng_test_gpu PUBLIC throng_test_support throng::gpu)
target_compile_definitions(throng_test_gpu PRIVATE THRONG_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")
throng_strict(throng_test_gpu)

add_library(throng_test_heap OBJECT heap.cpp)
target_link_libraries(throng_test_heap PUBLIC throng_test_support ${CMAKE_DL_LIBS})
throng_strict(throng_test_heap)
