throng_add_layer(core SOURCES error.cpp)
target_link_libraries(throng_core PUBLIC glm::glm)
