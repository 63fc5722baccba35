# A folder for each release, with programs that use all that it added. docs/compatibility.md has the rules.
# What may have to change with the compiler or the build is set here, since those folders cannot be edited.
add_compile_options(-O0 -Wall -Wextra $<$<BOOL:${THRONG_WERROR}>:-Werror>)
set(compat_program $<TARGET_FILE:throng>)
add_subdirectory(0.1)

add_test(NAME tools.CheckFrozen COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/tools/check_frozen_test.py)
add_test(NAME compat.0.1.IsUnchanged
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/check_frozen.py ${CMAKE_CURRENT_SOURCE_DIR}/0.1)

function(throng_has_libclang result python)
  execute_process(COMMAND ${python} -c "import clang.cindex" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(THRONG_CLANG_PYTHON python3 VALIDATOR throng_has_libclang)

if(THRONG_CLANG_PYTHON)
  add_test(NAME tools.CheckCompat COMMAND ${THRONG_CLANG_PYTHON} ${PROJECT_SOURCE_DIR}/tests/tools/check_compat_test.py)
  add_test(NAME compat.UsesTheWholeInterface COMMAND ${THRONG_CLANG_PYTHON} ${PROJECT_SOURCE_DIR}/tools/check_compat.py
           ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${compat_program})
else()
  add_test(NAME compat.UsesTheWholeInterface COMMAND ${CMAKE_COMMAND} -E echo "Install python3-clang-19")
  if(DEFINED ENV{CI})
    set_tests_properties(compat.UsesTheWholeInterface PROPERTIES FAIL_REGULAR_EXPRESSION Install)
  else()
    set_tests_properties(compat.UsesTheWholeInterface PROPERTIES SKIP_REGULAR_EXPRESSION Install)
  endif()
endif()
