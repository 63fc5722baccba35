find_package(Vulkan 1.2 REQUIRED)

throng_add_layer(gpu USES core SOURCES
  adapter.cpp allocator.cpp buffer.cpp commands.cpp context.cpp device.cpp functions.cpp gpu.cpp instance.cpp
  pipeline.cpp queue.cpp statistics.cpp timer.cpp vulkan.cpp)
target_link_libraries(throng_gpu PUBLIC Vulkan::Headers)
