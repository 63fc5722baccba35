add_library(throng_test_gpu STATIC fault_driver.cpp gpu.cpp lasting_device.cpp)
target_link_libraries(throng_test_gpu PUBLIC throng_test_support throng::gpu)
target_compile_definitions(throng_test_gpu PRIVATE THRONG_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")
throng_strict(throng_test_gpu)

add_library(throng_test_heap OBJECT heap.cpp)
target_link_libraries(throng_test_heap PUBLIC throng_test_support ${CMAKE_DL_LIBS})
throng_strict(throng_test_heap)

# Compilers and Python inherit it too, so it must not need a sanitizer's library.
add_library(keep-drivers MODULE keep_drivers.cpp)
target_link_libraries(keep-drivers PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(keep-drivers PRIVATE -fno-sanitize=all)
target_link_options(keep-drivers PRIVATE -fno-sanitize=all)
throng_strict(keep-drivers)
