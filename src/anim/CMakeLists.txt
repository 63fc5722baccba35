throng_add_layer(anim USES mirror model SOURCES
  blob_store.cpp bounds.cpp clip_packing.cpp crowd.cpp crowd_controls.cpp crowd_faults.cpp crowd_queries.cpp
  crowd_state.cpp culler.cpp
  evaluator.cpp herd.cpp herd_posing.cpp mesh_packing.cpp node_requests.cpp outgoing_clips.cpp passes.cpp playback.cpp
  pose.cpp rig.cpp root_motion.cpp roster.cpp seats.cpp skeleton.cpp skinner.cpp tiling.cpp track.cpp)
throng_add_shaders(throng_anim cull.comp nodes.comp pose.comp seat.comp skin.comp)
