#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "kernel/language/text.hpp"
#include "support/errors.hpp"

namespace throng::test {
namespace {

struct Slip {
  std::string_view code;
  std::string_view advice;
};

/// The statement is on line 6.
std::string in_a_kernel(std::string_view statement) {
  return fmt::format(R"(#define TWICE(x) (2 * (x))
struct Pair {{ int a; int b; int sum() const {{ return a + b; }} }};
THRONG_KERNEL int bump(int& value) {{ return ++value; }} THRONG_KERNEL int draw(Random r) {{ return r.bits(); }}
THRONG_KERNEL void add(int& to, const int& from) {{ to += from; }} inline int host() {{ return 1; }}
THRONG_KERNEL void k(Point& p, Pair pair, vec3 v, mat3 m, int i, Random random, Commands c, Optional<Point&> o) {{
  {}
}})",
                     statement);
}

/// The build refuses it, and so does a reload.
void expect_refused(const std::string& text, std::string_view place, std::string_view advice) {
  EXPECT_TRUE(fails([&] { survey_text(text); }, ErrorCode::compile_failed, {place, advice})) << text;
  EXPECT_TRUE(fails([&] { translate_text(text); }, ErrorCode::compile_failed, {place, advice})) << text;
}

void expect_refused_statements(std::initializer_list<Slip> slips) {
  for (const Slip& slip : slips) expect_refused(in_a_kernel(slip.code), "k.hpp:6: error: ", slip.advice);
}

TEST(Refusal, SaysWhatToWriteInsteadOfTheUsualSlips) {
  expect_refused_statements({
      {"auto x = 1;", "write the type"},
      {"for (const auto& x : p.x) {}", "write the type"},
      {"auto [a, b] = pair;", "write the type"},
      {"int* q = &i;", "no pointers"},
      {"i = *q;", "no pointers"},
      {"i = [] { return 1; }();", "no lambdas; write a THRONG_KERNEL function"},
      {"i = twice<int>(i);", "no templates; write an overload"},
      {"std::vector<int> list;", "a std::array or an Array"},
      {"vec2 w = v.xy;", "write vec2(v.x, v.y)"},
      {"vec2 w = v.xy();", "write vec2(v.x, v.y)"},
      {"printf(\"%d\", i);", "on the CPU under a debugger"},
      {"std::cout << i;", "on the CPU under a debugger"},
      {"static int calls = 0;", "keep state in a component"},
      {"const static int first = i;", "write constexpr"},
      {"i = pair.sum();", "write a THRONG_KERNEL function sum that takes the Pair"},
      {"i = v.length();", "write length(v)"},
      {"i = new int;", "write a local variable"},
      {"throw 1;", "return a flag"},
      {"goto end;", "write a loop"},
      {"double x = 1;", "write float"},
      {"std::size_t n = 1;", "write uint"},
      {"unsigned char n = 1;", "write int or uint"},
      {"i = TWICE(i);", "is a macro"},
      {"i = host();", "define it with THRONG_KERNEL"},
      {"i = elsewhere();", "define it with THRONG_KERNEL"},
      {"i = 'a';", "no strings or characters"},
      {"k(p, pair, v, m, i, random, c, o);", "write a loop"},
      {"int list[i]{};", "must be a positive constant"},
      {"c.spawn(pair);", "write THRONG_FIELDS(Pair"},
  });
}

TEST(Refusal, CoversWhatTheTwoLanguagesWouldDoDifferently) {
  expect_refused_statements({
      {"p.x = 0.1;", "write 0.1f"},
      {"p.x = 1e3;", "write 1e3f"},
      {"p.x = std::numbers::pi;", "write std::numbers::pi_v<float>"},
      {"p.x = sqrt(2);", "write float(...)"},
      {"p.x = abs(p.x);", "C's abs"},
      {"float x;", "write 'x{}'"},
      {"m = m / m;", "multiply by its inverse"},
      {"if (pair == pair) {}", "apply it to the fields"},
      {"Optional<Point&> copy = o;", "use the original"},
      {"float& lane = v[i];", "keep the index in a const variable"},
      {"(i > 0 ? pair.a : pair.b) = 1;", "not part of a variable"},
  });
}

TEST(Refusal, CoversAliasedArguments) {
  expect_refused_statements({
      {"add(i, i);", "arguments 1 and 2 of 'add' may be the same variable"},
      {"add(p.count, p.count);", "may be the same variable"},
      {"int& other = pair.a; add(other, pair.a);", "may be the same variable"},
      {"int list[2]{}; add(list[i], list[1]);", "may be the same variable"},
      {"ivec2 cell{}; add(cell.x, cell[0]);", "may be the same variable"},
      {"add(o.get().count, o.get().count);", "may be the same variable"},
      {"add(i, (p.count > 0 ? i : pair.a));", "may be the same variable"},
      {"const int& larger = i > pair.a ? i : pair.a;", "one of several variables"},
      {"const int& larger = std::max(i, pair.a);", "one of several variables"},
  });
}

TEST(Refusal, CoversAnOrderOfEvaluationThatMatters) {
  expect_refused_statements({
      {"p.x = random.uniform() - random.uniform();", "Random is used twice"},
      {"v = vec3(random.uniform(), random.uniform(), 0);", "Random is used twice"},
      {"i = draw(random) - draw(random);", "Random is used twice"},
      {"p.count = bump(i) + i;", "'i' is changed and used"},
      {"v[i++] = i;", "'i' is changed and used"},
      {"const int& same = i; p.x = v[same] + i++;", "'i' is changed and used"},
      {"i += bump(i);", "'i' is changed and used"},
      {"pair = {i, i++};", "'i' is changed and used"},
      {"bool same = c.spawn() == c.spawn();", "Commands is used twice"},
      {"c.add(c.spawn());", "one command cannot stand inside another"},
  });
}

TEST(Refusal, SparesWhatIsWellOrderedOrDistinct) {
  for (const std::string_view code : {
           "v = vec3{random.uniform(), random.uniform(), 0};",
           "if (draw(random) > 0 && draw(random) > 0) i = draw(random) > 0 ? draw(random) : 0;",
           "i = random.below(random.bits());",
           "add(pair.a, pair.b); add(i, i + 0); i = bump(i); p.count = bump(pair.a) + pair.b;",
           "int list[2]{}; add(list[0], list[1]); const int at = i; int& item = list[at]; item = 1;",
           "c.destroy(c.spawn());",
           "const int larger = i > pair.a ? i : pair.a; add(i, larger); add(i, i > 0 ? pair.a : pair.b);",
           "static constexpr int size = 2; float list[size * 2]{}; (void)list;",
       }) {
    EXPECT_NO_THROW(survey_text(in_a_kernel(code))) << code;
    EXPECT_NO_THROW(translate_text(in_a_kernel(code))) << code;
  }
}

TEST(Refusal, CoversDeclarations) {
  for (const Slip& slip : std::initializer_list<Slip>{
           {"template <class T> THRONG_KERNEL void k(T x) {}", "no templates"},
           {"struct S { int a; THRONG_KERNEL void k() {} };", "no member functions"},
           {"namespace { THRONG_KERNEL void k() {} }", "named namespace"},
           {"THRONG_KERNEL int operator+(Point a, Point b) {}", "a function with a name"},
           {"THRONG_KERNEL void k(int a = 1) {}", "write an overload"},
           {"THRONG_KERNEL void k(float a[3]) {}", "write std::array"},
           {"THRONG_KERNEL void k(Param<float>& a) {}", "take it by value"},
           {"THRONG_KERNEL int& k(int& a) { return a; }", "cannot return a reference"},
           {"using Dt = Param<float>; THRONG_KERNEL void k(Dt dt) {}", "alias cannot hide Param"},
           {"struct S { S(int); int a; }; THRONG_KERNEL void k(S s) {}", "must be a plain struct"},
           {"struct S { int a = 1; int b = a; }; THRONG_KERNEL void k(S s) {}", "uses another field"},
           {"struct S {}; THRONG_KERNEL void k(S s) {}", "write THRONG_COMPONENT(S)"},
           {"inline float round(float x) { return x; } THRONG_KERNEL void k() { round(1.5f); }", "'round' on line 3"},
           {"#if FAST", "no #if"},
           {"THRONG_KERNEL void f(); THRONG_KERNEL void k() { f(); } THRONG_KERNEL void f() { k(); }", "recursive"},
       }) {
    expect_refused(fmt::format("/* A\n comment */\n{}", slip.code), "k.hpp:3: error: ", slip.advice);
  }
}

TEST(Refusal, AsksForABuildWhenAReloadUsesANewOutsideName) {
  EXPECT_TRUE(fails([] { translate_text(in_a_kernel("i = limit;")); }, ErrorCode::compile_failed,
                    {"k.hpp:6:", "'limit'", "build the program again"}));
  EXPECT_TRUE(fails([] { translate_text(in_a_kernel("p.y = 1;")); }, ErrorCode::compile_failed,
                    {"k.hpp:6:", "Point has no field 'y'"}));
}

}  // namespace
}  // namespace throng::test
