throng_add_tests(kernel-language SOURCES agreement_test.cpp LINK throng::kernel throng_test_gpu)
throng_add_kernels(kernel-language-tests agreement.hpp entities.hpp)

add_test(NAME kernel-language.Build.NamesTheUsersFileAndLine
         COMMAND ${CMAKE_COMMAND} -DEMBED=$<TARGET_FILE:throng::embed> -DCXX=${CMAKE_CXX_COMPILER}
                 -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/slips
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/build_errors.cmake)
