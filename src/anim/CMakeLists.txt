pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

throng_add_layer(anim USES mirror model SOURCES
  blob_store.cpp bounds.cpp clip_packing.cpp crowd.cpp crowd_controls.cpp crowd_faults.cpp crowd_queries.cpp
  crowd_state.cpp culler.cpp evaluator.cpp herd.cpp herd_image.cpp herd_posing.cpp mesh_packing.cpp node_requests.cpp
  outgoing_clips.cpp passes.cpp playback.cpp pose.cpp rig.cpp rig_digest.cpp root_motion.cpp roster.cpp seats.cpp
  skeleton.cpp skinner.cpp tiling.cpp track.cpp)
target_link_libraries(throng_anim PRIVATE PkgConfig::xxhash)
throng_add_shaders(throng_anim cull.comp nodes.comp pose.comp seat.comp skin.comp)
