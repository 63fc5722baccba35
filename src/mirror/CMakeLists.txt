throng_add_layer(mirror USES gpu SOURCES
  attachment.cpp batch.cpp directory.cpp download.cpp gather.cpp mirror.cpp mirror_flush.cpp mover.cpp page_upload.cpp readback.cpp
  reader.cpp shuttle.cpp staging_ring.cpp transfer.cpp transfers.cpp uploader.cpp)
throng_add_shaders(throng_mirror gather.comp shuttle.comp)
