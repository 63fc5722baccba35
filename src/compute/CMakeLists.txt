throng_add_layer(compute USES gpu SOURCES algorithms.cpp job_resources.cpp operands.cpp scan.cpp sort.cpp)
throng_add_shaders(throng_compute compact.comp reduce.comp scan.comp sort_count.comp sort_offsets.comp
  sort_scatter.comp sort_scatter_rolled.comp)
