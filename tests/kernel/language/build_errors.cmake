# What a user sees when a kernel header stops the build, first from the embedder and then from the C++ compiler.
function(expect_failure command)
  execute_process(COMMAND ${command} RESULT_VARIABLE status ERROR_VARIABLE errors)
  foreach(pattern IN LISTS ARGN)
    if(status EQUAL 0 OR NOT errors MATCHES "${pattern}")
      message(FATAL_ERROR "status ${status}, and no \"${pattern}\" in:\n${errors}")
    endif()
  endforeach()
endfunction()

set(embed ${EMBED} ${FOLDER}/user.hpp ${FOLDER}/user.kernels.hpp)
file(WRITE ${FOLDER}/user.hpp "#include \"helper.hpp\"\n")
file(WRITE ${FOLDER}/helper.hpp "THRONG_KERNEL float half(float x) {\n  return x * 0.5;\n}\n")
expect_failure("${embed}" "helper.hpp:2: error: [^\n]*write 0.5f instead")

file(WRITE ${FOLDER}/types.hpp [[
#include <throng/core/fields.hpp>
struct Bare { float x; };
struct Body { float x; float twice() const { return 2 * x; } };
THRONG_FIELDS(Body, x);
inline float speed = 1;
constexpr double wide = 1;
]])
file(WRITE ${FOLDER}/user.hpp [[
#include <throng/kernel/detail/definition.hpp>
#include "types.hpp"
THRONG_KERNEL void go(Body& body) {
  const Bare bare{};
  body.x = speed;
  body.x = wide;
  body.x = body.twice();
  body.x = body.y;
}
]])
execute_process(COMMAND ${embed} COMMAND_ERROR_IS_FATAL ANY)
file(READ ${FOLDER}/user.kernels.hpp.d dependencies)
if(NOT dependencies MATCHES "user.kernels.hpp: .*types.hpp")
  message(FATAL_ERROR "a change to types.hpp would go unnoticed: ${dependencies}")
endif()
expect_failure("${CXX};-std=c++20;-fsyntax-only;-DTHRONG_KERNEL=inline;-I${INCLUDE};-xc++;${FOLDER}/user.kernels.hpp"
  "user.hpp:4:" "add THRONG_FIELDS"
  "user.hpp:5:" "cannot use a global variable"
  "user.hpp:6:" "this constant is a double"
  "user.hpp:7:[^\n]*write a THRONG_KERNEL function twice that takes the Body"
  "user.hpp:8:")

# A path and a header as people have them.
set(odd "${FOLDER}/mes règles #1")
string(ASCII 239 187 191 byte_order_mark)
file(WRITE "${odd}/my rules.hpp" "${byte_order_mark}#include <throng/kernel/detail/definition.hpp>\r\n// Größe\r\n"
     "THRONG_KERNEL void go(int& i) {\r\n\ti = amount;\r\n}")
execute_process(COMMAND ${EMBED} "${odd}/my rules.hpp" "${odd}/my rules.kernels.hpp" COMMAND_ERROR_IS_FATAL ANY)
file(READ "${odd}/my rules.kernels.hpp.d" dependencies)
if(NOT dependencies MATCHES "mes\\\\ règles\\\\ \\\\#1/my\\\\ rules.hpp")
  message(FATAL_ERROR "the build tool would not find the header: ${dependencies}")
endif()
file(WRITE "${odd}/main.cpp" "constexpr int amount = 1;\n#include \"my rules.kernels.hpp\"\nconst auto& go_on = kernels::go;\n")
execute_process(COMMAND ${CXX} -std=c++20 -fsyntax-only -Werror -DTHRONG_KERNEL=inline -I${INCLUDE} "${odd}/main.cpp"
                COMMAND_ERROR_IS_FATAL ANY)

file(WRITE "${FOLDER}/say \"hi\".hpp" "")
expect_failure("${EMBED};${FOLDER}/say \"hi\".hpp;${FOLDER}/say.kernels.hpp" "a path with a quotation mark")
