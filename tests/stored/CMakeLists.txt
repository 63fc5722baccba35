# Each folder holds snapshots that a release wrote. They are never written again.
throng_add_tests(stored SOURCES game_test.cpp scene_test.cpp world_test.cpp LINK throng::scene throng_test_gpu)
target_compile_definitions(stored-tests PRIVATE THRONG_STORED="${CMAKE_CURRENT_SOURCE_DIR}")
