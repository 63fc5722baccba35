throng_add_layer(mirror USES gpu SOURCES
  attachment.cpp buffer_transfer.cpp mirror.cpp mirror_sync.cpp reader.cpp transfers.cpp uploaded_words.cpp
  readback/batch.cpp readback/download.cpp readback/gather.cpp readback/readback.cpp
  upload/byte_scatter.cpp upload/directory.cpp upload/mover.cpp upload/page_upload.cpp upload/scatter_shader.cpp
  upload/staging_ring.cpp upload/uploader.cpp)
throng_add_shaders(throng_mirror readback/gather.comp upload/byte_scatter.comp upload/scatter_shader.comp)
