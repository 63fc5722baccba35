# A program of its own, so that the tsan preset builds little.
throng_add_tests(ecs-scheduler SOURCES scheduler_test.cpp LINK throng::ecs)

throng_add_tests(ecs SOURCES components_test.cpp derived_test.cpp entities_test.cpp finalizers_test.cpp
                 memory_test.cpp model_test.cpp narrow_fields_test.cpp plugin_test.cpp references_test.cpp
                 snapshot_limits_test.cpp snapshot_file_test.cpp snapshot_migration_test.cpp snapshot_test.cpp
                 sync_order_test.cpp world_test.cpp
                 LINK throng::ecs throng_test_heap)
# One unit parses GoogleTest and instantiates the typed fronts once.
set_target_properties(ecs-tests PROPERTIES UNITY_BUILD ON)
target_compile_definitions(ecs-tests PRIVATE THRONG_STORED="${PROJECT_SOURCE_DIR}/tests/stored"
                           THRONG_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/libecs-plugin")

# It stands for another source file of the program.
target_sources(ecs-tests PRIVATE other_unit.cpp)
set_source_files_properties(other_unit.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Each links a copy of Throng of its own, which is the harder case. GCC's unique symbols would keep it from unloading.
foreach(version IN ITEMS 1 2 3)
  add_library(ecs-plugin${version} MODULE plugin.cpp)
  target_link_libraries(ecs-plugin${version} PRIVATE throng::ecs)
  target_compile_definitions(ecs-plugin${version} PRIVATE VERSION=${version})
  target_compile_options(ecs-plugin${version} PRIVATE -O0 -fvisibility=hidden $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  target_link_options(ecs-plugin${version} PRIVATE LINKER:--exclude-libs,ALL)
  throng_strict(ecs-plugin${version})
  add_dependencies(ecs-tests ecs-plugin${version})
endforeach()

throng_add_tests(ecs-coherence SOURCES coherence_test.cpp device_fault_test.cpp mirrored_rows_test.cpp
                 narrow_rows_test.cpp request_test.cpp LINK throng::ecs throng_test_gpu throng_test_heap)
set_target_properties(ecs-coherence-tests PROPERTIES UNITY_BUILD ON)
throng_add_shaders(ecs-coherence-tests add.comp places.comp)
