add_subdirectory(language)
add_subdirectory(embed)
add_subdirectory(grid)

throng_add_layer(kernel USES ecs db SOURCES
  array.cpp fault_reports.cpp kept_words.cpp launch.cpp output_bound.cpp output_room.cpp page_copies.cpp program.cpp
  recording.cpp runtime.cpp shader_writer.cpp undo.cpp work_list.cpp render.cpp render_glsl.cpp
  grid/grid.cpp grid/grid_state.cpp
  inputs/letter_inputs.cpp inputs/lookup_inputs.cpp inputs/random_input.cpp inputs/reduction_inputs.cpp
  inputs/row_inputs.cpp inputs/shared_inputs.cpp
  $<TARGET_OBJECTS:throng_grid>)
target_link_libraries(throng_kernel PRIVATE throng_kernel_language)
throng_add_shaders(throng_kernel page_copies.comp inputs/reduce.comp)
throng_embed_text(throng_kernel ${PROJECT_SOURCE_DIR}/include/throng/gpu/gpu.glsl
  ${PROJECT_SOURCE_DIR}/include/throng/gpu/detail/fault.glsl render.glsl
  system.glsl inputs/fold.glsl inputs/random.glsl ../ecs/slots.glsl)
set_target_properties(throng_kernel PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
