# To run many, spread them over processes with GTEST_TOTAL_SHARDS and GTEST_SHARD_INDEX. `generate.py SEED` prints one.
set(THRONG_RANDOM_KERNELS 300 CACHE STRING "How many random kernels kernel-random-tests has")
set(THRONG_RANDOM_FIRST_SEED 1 CACHE STRING "The seed of the first random kernel; the others follow it")
set(THRONG_RANDOM_KERNELS_PER_SHADER 1 CACHE STRING "How many random kernels share one shader, chosen by a Param")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB generator CONFIGURE_DEPENDS *.py)

# Generated code is full of what compilers warn of, and is not for the linter, which reads the compile commands.
add_library(throng_random_kernels OBJECT)
set_target_properties(throng_random_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_link_libraries(throng_random_kernels PRIVATE throng_test_support throng::kernel)
target_compile_options(throng_random_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-w -ffp-contract=off>)

set(kernels_a_file 500)
math(EXPR last "${THRONG_RANDOM_FIRST_SEED} + ${THRONG_RANDOM_KERNELS} - 1")
foreach(first RANGE ${THRONG_RANDOM_FIRST_SEED} ${last} ${kernels_a_file})
  math(EXPR count "${last} - ${first} + 1")
  if(count GREATER kernels_a_file)
    set(count ${kernels_a_file})
  endif()
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/from_${first})
  add_custom_command(OUTPUT ${stem}.hpp ${stem}.cpp DEPENDS ${generator} VERBATIM
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${first} --count ${count}
            --per-shader ${THRONG_RANDOM_KERNELS_PER_SHADER} --out ${stem}
    COMMENT "Generating ${count} random kernels from seed ${first}")
  target_sources(throng_random_kernels PRIVATE ${stem}.cpp)
  throng_add_kernels(throng_random_kernels ${stem}.hpp)
endforeach()

throng_add_tests(kernel-random SOURCES random_test.cpp rows.cpp LINK throng_random_kernels throng::kernel throng_test_gpu)
