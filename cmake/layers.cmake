# throng_strict(TARGET): the warnings that Throng's own code is held to. Consumers do not inherit them.
function(throng_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Leaving members out of a designated initialiser is how option structs are meant to be used.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${THRONG_WERROR}>:-Werror>)
  endif()
endfunction()

# throng_add_layer(NAME SOURCES file... [USES layer...]): defines throng::NAME.
function(throng_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(throng_${name} ${arg_SOURCES})
  add_library(throng::${name} ALIAS throng_${name})
  set_target_properties(throng_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(throng_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(throng_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  list(TRANSFORM arg_USES PREPEND throng::)
  target_link_libraries(throng_${name} PUBLIC ${arg_USES} PRIVATE fmt::fmt)
  throng_strict(throng_${name})
endfunction()
