throng_add_tests(kernel-language LINK throng::kernel throng_test_gpu
                 SOURCES agreement_test.cpp corners_test.cpp debugging_test.cpp device_needs_test.cpp found_at_random_test.cpp
                         natural_test.cpp refusal_test.cpp)
throng_add_kernels(kernel-language-tests agreement.hpp corners.hpp debugging.hpp entities.hpp found_at_random.hpp modest.hpp natural.hpp)
set_source_files_properties(refusal_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "THRONG_EMBED=\"$<TARGET_FILE:throng::embed>\";THRONG_REFUSED=\"${CMAKE_CURRENT_SOURCE_DIR}/refused.txt\";THRONG_INCLUDE=\"${PROJECT_SOURCE_DIR}/include\"")
# debugging.hpp turns assertions on.
set_source_files_properties(debugging_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_test(NAME kernel-language.Build.NamesTheUsersFileAndLine
         COMMAND ${CMAKE_COMMAND} -DEMBED=$<TARGET_FILE:throng::embed> -DCXX=${CMAKE_CXX_COMPILER}
                 -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/slips
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/build_errors.cmake)
