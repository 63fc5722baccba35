throng_add_tests(core SOURCES bits_test.cpp counting_sort_test.cpp executor_test.cpp memory_test.cpp result_test.cpp
  schema_test.cpp)

add_library(accepted_fields OBJECT refused_fields.cpp)
target_link_libraries(accepted_fields PRIVATE throng::core)

function(throng_refuses case message)
  add_test(NAME core.Fields.Refuses.${case}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DREFUSE_${case} -I${PROJECT_SOURCE_DIR}/include
                   ${CMAKE_CURRENT_SOURCE_DIR}/refused_fields.cpp)
  set_tests_properties(core.Fields.Refuses.${case} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endfunction()

foreach(case IN ITEMS LONG_DOUBLE POINTER UNDECLARED)
  throng_refuses(${case} "a field of Subject has a type that the GPU cannot hold")
endforeach()
foreach(case IN ITEMS LEFT_OUT LEFT_OUT_OF_CLASS REPEATED)
  throng_refuses(${case} "must name every field once")
endforeach()
throng_refuses(DESTRUCTOR "must be trivially copyable")
throng_refuses(BOOL_ENUM "must be an enum of an integer type other than bool")
throng_refuses(QUATERNION_ORDER "GLM_FORCE_QUAT_DATA_WXYZ")
throng_refuses(ALIGNED_GLM "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES")
