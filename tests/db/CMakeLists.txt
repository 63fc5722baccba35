find_package(rapidcheck REQUIRED)

throng_add_tests(db LINK throng::db throng_test_gpu throng_test_heap rapidcheck SOURCES
  checks_test.cpp coherence_test.cpp compute_test.cpp fault_test.cpp handle_test.cpp layout_test.cpp model_test.cpp
  names_test.cpp narrow_test.cpp readback_test.cpp run_test.cpp scale_test.cpp table_test.cpp)
