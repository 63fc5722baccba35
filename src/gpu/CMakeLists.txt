find_package(Vulkan 1.2 REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

throng_add_layer(gpu USES core SOURCES
  adapter.cpp allocator.cpp buffer.cpp commands.cpp context.cpp device.cpp disk_cache.cpp exit_watch.cpp fault_log.cpp
  functions.cpp gpu.cpp hidden_uniforms.cpp instance.cpp loop_probe.cpp loop_watch.cpp memory_types.cpp pass_timer.cpp
  pipeline.cpp pipeline_cache.cpp queue.cpp shader_check.cpp spirv.cpp spirv_editor.cpp statistics.cpp timer.cpp
  trace.cpp trace_file.cpp tracer.cpp vulkan.cpp)
target_link_libraries(throng_gpu PUBLIC Vulkan::Headers PRIVATE PkgConfig::xxhash)
# Its files share most of their headers, so a few large units build several times faster than many small ones.
set_target_properties(throng_gpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
