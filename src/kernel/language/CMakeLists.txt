# Apart from the rest of the layer, so that the embedder needs only core.
add_library(throng_kernel_language STATIC
  built_ins.cpp built_parts.cpp calls.cpp commands.cpp conversions.cpp declarations.cpp expressions.cpp
  functions.cpp initialisers.cpp literals.cpp operators.cpp primaries.cpp refusals.cpp
  statements.cpp translator.cpp type_names.cpp types.cpp value.cpp variables.cpp
  text/cursor.cpp text/lexer.cpp text/outline.cpp text/sources.cpp)
set_target_properties(throng_kernel_language PROPERTIES EXPORT_NAME kernel_language POSITION_INDEPENDENT_CODE ON
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(throng_kernel_language PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(throng_kernel_language PUBLIC throng::core PRIVATE fmt::fmt)
# It runs once a kernel, beside a shader compiler that takes a thousand times as long.
target_compile_options(throng_kernel_language PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:$<$<CONFIG:Release>:-O1>>)
throng_embed_text(throng_kernel_language prelude.glsl)
throng_strict(throng_kernel_language)
