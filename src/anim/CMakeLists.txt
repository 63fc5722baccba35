throng_add_layer(anim USES db model SOURCES
  blob_store.cpp bounds.cpp clip_packing.cpp crowd.cpp herd.cpp mesh_packing.cpp passes.cpp playback.cpp pose.cpp rig.cpp
  skeleton.cpp skinner.cpp tiling.cpp track.cpp)
throng_add_shaders(throng_anim pose.comp skin.comp)
