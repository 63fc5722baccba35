throng_add_tests(anim LINK throng::anim throng_test_gpu throng_test_heap SOURCES
  crowd_test.cpp models.cpp playback_test.cpp pose_test.cpp reference.cpp rig_test.cpp shader_access_test.cpp)
throng_add_shaders(anim-tests probe.comp)
