throng_add_layer(db USES mirror shader SOURCES
  any_table.cpp bad_access.cpp compute.cpp database.cpp row_slots.cpp table_core.cpp table_glsl.cpp
  row_slots_image.cpp table_attachment.cpp)
set(glsl ${PROJECT_SOURCE_DIR}/include/throng)
throng_embed_text(throng_db ${glsl}/gpu/gpu.glsl ${glsl}/gpu/detail/fault.glsl
                  ${glsl}/mirror/detail/mirror.glsl ${glsl}/db/detail/table.glsl)
