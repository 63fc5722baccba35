# throng_add_example(NAME LINK...): builds examples/NAME from NAME.cpp. Each checks its own result, so it is a test too.
function(throng_add_example name)
  add_executable(example-${name} ${name}.cpp)
  target_link_libraries(example-${name} PRIVATE ${ARGN})
  set_target_properties(example-${name} PROPERTIES OUTPUT_NAME ${name})
  throng_strict(example-${name})
  if(THRONG_BUILD_TESTS)
    add_test(NAME examples.${name} COMMAND example-${name})
    set_tests_properties(examples.${name} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
  endif()
endfunction()

throng_add_example(lights throng::db)
