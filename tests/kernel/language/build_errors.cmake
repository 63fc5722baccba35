# What a user sees when a kernel header stops the build, first from throng-embed and then from the C++ compiler.
function(expect_failure command)
  execute_process(COMMAND ${command} RESULT_VARIABLE status ERROR_VARIABLE errors)
  foreach(pattern IN LISTS ARGN)
    if(status EQUAL 0 OR NOT errors MATCHES "${pattern}")
      message(FATAL_ERROR "status ${status}, and no \"${pattern}\" in:\n${errors}")
    endif()
  endforeach()
endfunction()

# The least that a kernel header needs, so that this test is quick.
set(prelude "#include <throng/core/detail/device_operation.hpp>\n#include <throng/kernel/detail/definition.hpp>\n"
            "#define THRONG_KERNEL THRONG_DETAIL_ON_DEVICE(kernel) inline\n")
set(compile ${CXX} -std=c++20 -fsyntax-only -Werror -I${INCLUDE})

set(embed ${EMBED} ${FOLDER}/user.hpp ${FOLDER}/user.kernels.hpp -I${INCLUDE})
file(WRITE ${FOLDER}/user.hpp "#include \"helper.hpp\"\nint twice = once;\n")
file(WRITE ${FOLDER}/helper.hpp "inline float half(float x) {\n  return y / 2;\n}\n")
expect_failure("${embed}" "helper.hpp:2:[0-9]+: error: [^\n]*'y'" "user.hpp:2:[0-9]+: error: [^\n]*'once'")

# Flags of the target reach Clang, those that it does not know are passed over, and a layout that differs is caught.
file(WRITE ${FOLDER}/types.hpp "struct Body {\n  NUMBER x;\n};\n")
file(WRITE ${FOLDER}/user.hpp ${prelude} "#include \"types.hpp\"\nTHRONG_KERNEL void go(Body& body) { body.x += 1; }\n")
execute_process(COMMAND ${embed} -D NUMBER=float -fno-such-flag -Wlogical-op COMMAND_ERROR_IS_FATAL ANY)
file(READ ${FOLDER}/user.kernels.hpp.d dependencies)
if(NOT dependencies MATCHES "user.kernels.hpp: .*types.hpp")
  message(FATAL_ERROR "a change to types.hpp would go unnoticed: ${dependencies}")
endif()
file(WRITE ${FOLDER}/main.cpp "#include \"user.kernels.hpp\"\nconst auto& go_on = kernels::go;\n")
expect_failure("${compile};-DNUMBER=int;${FOLDER}/main.cpp" "types.hpp:1:" "lays out ::Body differently")

# A path and a header as people have them.
set(odd "${FOLDER}/mes règles #1")
string(ASCII 239 187 191 byte_order_mark)
file(WRITE "${odd}/my rules.hpp" "${byte_order_mark}" ${prelude} "// Größe\r\nstruct Größe { int i; };\r\n"
     "THRONG_KERNEL void go(Größe& size) {\r\n\tsize.i = 1;\r\n}")
execute_process(COMMAND ${EMBED} "${odd}/my rules.hpp" "${odd}/my rules.kernels.hpp" -I${INCLUDE} COMMAND_ERROR_IS_FATAL ANY)
file(READ "${odd}/my rules.kernels.hpp.d" dependencies)
if(NOT dependencies MATCHES "mes\\\\ règles\\\\ \\\\#1/my\\\\ rules.hpp")
  message(FATAL_ERROR "the build tool would not find the header: ${dependencies}")
endif()
file(WRITE "${odd}/main.cpp" "#include \"my rules.kernels.hpp\"\nconst auto& go_on = kernels::go;\n")
execute_process(COMMAND ${compile} "${odd}/main.cpp" COMMAND_ERROR_IS_FATAL ANY)

file(WRITE "${FOLDER}/say \"hi\".hpp" "")
expect_failure("${EMBED};${FOLDER}/say \"hi\".hpp;${FOLDER}/say.kernels.hpp" "a path with a quotation mark")
