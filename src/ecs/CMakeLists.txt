pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

throng_add_layer(ecs USES mirror SOURCES
  any_world.cpp archetype.cpp attachments.cpp coherence.cpp column.cpp command_buffer.cpp command_queue.cpp
  component_source.cpp destroyer.cpp device_slots.cpp edges.cpp entity_table.cpp enum_migration.cpp erasure.cpp
  event_log.cpp fetch.cpp finalizers.cpp index_core.cpp indexes.cpp journal.cpp kernel_output.cpp library.cpp
  links.cpp migration.cpp move_run.cpp output_queue.cpp prefetcher.cpp provisionals.cpp references.cpp refusals.cpp
  registry.cpp renamed_components.cpp row_mirroring.cpp rows.cpp rules.cpp scheduler.cpp schema_tools.cpp
  snapshot_frame.cpp snapshot_load.cpp snapshot_payload.cpp snapshot_save.cpp storage.cpp structure.cpp
  system_declaration.cpp system_list.cpp system_run.cpp up_order.cpp wait_log.cpp world_coherence.cpp world_info.cpp
  world_resources.cpp world_state.cpp)
target_link_libraries(throng_ecs PRIVATE PkgConfig::xxhash PkgConfig::zstd)
# Its files share most of their headers, so a few large units build several times faster than many small ones.
set_target_properties(throng_ecs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
