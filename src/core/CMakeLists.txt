find_package(TBB REQUIRED)

throng_add_layer(core SOURCES
  error.cpp executor.cpp field.cpp file.cpp glsl_name.cpp glsl_types.cpp layout_stamp.cpp
  page_arena.cpp platform.cpp range_allocator.cpp
  schema.cpp text.cpp worker_scope.cpp)
target_link_libraries(throng_core PUBLIC glm::glm PRIVATE TBB::tbb ${CMAKE_DL_LIBS})
