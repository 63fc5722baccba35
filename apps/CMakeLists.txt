pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

# throng_add_app_library(NAME SOURCES file... USES target...): throng_NAME, a part of the programs that is not installed.
function(throng_add_app_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(throng_${name} STATIC ${arg_SOURCES})
  target_include_directories(throng_${name} PUBLIC ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(throng_${name} PUBLIC ${arg_USES} PRIVATE fmt::fmt)
  throng_strict(throng_${name})
endfunction()

add_subdirectory(figure)
add_subdirectory(render)
add_subdirectory(stage)
add_subdirectory(cli)
