throng_add_tests(kernel-language SOURCES agreement_test.cpp
                 LINK throng_kernel_language throng::ecs throng::db throng_test_gpu)
throng_add_kernels(kernel-language-tests agreement.hpp)

# A program of its own, so that a build with sanitizers needs only core.
throng_add_tests(kernel-text SOURCES refusal_test.cpp translation_test.cpp LINK throng_kernel_language)
set_target_properties(kernel-text-tests PROPERTIES UNITY_BUILD ON)
