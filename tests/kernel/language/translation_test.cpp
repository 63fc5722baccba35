#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "kernel/language/text.hpp"
#include "kernel/language/text/sources.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace throng::test {
namespace {

using detail::kernel::Sources;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Translation, DescribesEachParameter) {
  const auto result = translate_text(R"(constexpr int bins = 4 * 4;
    THRONG_KERNEL void k(Point& a, const Point& b, Param<std::uint32_t> c, Has<Any, Thing>, Optional<Point&> d,
                         throng::Optional<Point> e, Histogram<bins> f, Via<Point, glm::vec3>) {})");
  EXPECT_THAT(result.parameters,
              ElementsAre(FieldsAre("a", "Point", true, "Point&"), FieldsAre("b", "Point", false, "Point"),
                          FieldsAre("c", "uint", false, "Param<uint>"), FieldsAre("", "", false, "Has<Any,Thing>"),
                          FieldsAre("d", "Optional_Point", true, "Optional<Point&>"),
                          FieldsAre("e", "Optional_Point", false, "Optional<Point>"),
                          FieldsAre("f", "Histogram_16", false, "Histogram<16>"),
                          FieldsAre("", "Via_Point_vec3", false, "Via<Point, vec3>")));
}

TEST(Translation, HoldsOnlyWhatTheKernelReaches) {
  const auto result = translate_text(R"(
    constexpr float wanted_constant = 1, spare_constant = 2;
    THRONG_KERNEL float wanted_helper() { return wanted_constant; }
    THRONG_KERNEL float spare_helper() { return round(spare_constant); }
    template <class T> struct Host { T* pointer; void run() { throw "}"; } };
    THRONG_KERNEL void k(Point& p) { p.x = wanted_helper(); })");
  EXPECT_THAT(result.body, HasSubstr("wanted_helper"));
  EXPECT_THAT(result.body, HasSubstr("wanted_constant"));
  EXPECT_THAT(result.body, HasSubstr("#line 6 \"k.hpp\"\np_"));
  EXPECT_THAT(result.body + result.preamble, Not(testing::ContainsRegex("spare|round")));
}

TEST(Translation, IsTheSameHoweverTheTextWasSaved) {
  const std::string clean =
      "#pragma once\n// A note \\\nthat goes on.\n#define TWO \\\n 2\nTHRONG_KERNEL void k(Point& p) {\n"
      "  /* A\n note */ p.x = 0.5f;  // A note\n  p.count = 1;\n}  // The end.\n";
  const auto with = [&](std::string_view from, std::string_view to) {
    std::string text = clean;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
    return text;
  };
  const std::string expected = translate_text(clean).body;
  EXPECT_THAT(expected, HasSubstr("#line 9 \"k.hpp\"\np_v2.count = 1;"));
  for (const std::string& text :
       {with("#pragma", "\xEF\xBB\xBF#pragma"), with("\n", "\r\n"), with("\n", "\r"), with("\n", " \t\n"),
        with(" ", "\t"), with("note", "Größe"), with("note", "caf\xE9"), with("end.\n", "end.")}) {
    EXPECT_EQ(translate_text(text).body, expected) << text;
  }
}

TEST(Survey, FindsKernelsParamsAndOutsideNames) {
  const detail::kernel::SourceFile file{"k.hpp", R"(#ifndef GUARD
    #define GUARD
    namespace game::ai {
    THRONG_KERNEL float helper() { return tuning::speed; }
    THRONG_KERNEL void twin(int) {}
    THRONG_KERNEL void twin(float) {}
    THRONG_KERNEL void go(Param<float> a, Position& p, const Param<Step>& b, Without<Asleep>) { p.go(); }
    }
    #endif)"};
  const auto found = detail::kernel::survey({&file, 1});
  ASSERT_EQ(found.kernels.size(), 1u);
  EXPECT_EQ(found.kernels[0].scope, "game::ai");
  EXPECT_EQ(found.kernels[0].name.text, "go");
  EXPECT_EQ(found.kernels[0].params, 0b101u);
  std::vector<std::string> names;
  names.reserve(found.names.size());
  for (const auto& name : found.names) {
    names.push_back(fmt::format("{} {} {} {}", name.spelling, name.first_use.line, name.is_constant, !!name.method));
  }
  EXPECT_THAT(names, ElementsAre("Position 7 false true", "Step 7 false false", "tuning::speed 4 true false"));
}

TEST(Sources, FollowsKernelHeadersOnceAndPutsThemFirst) {
  const ScratchFolder folder;
  const std::filesystem::path root = std::filesystem::canonical(folder.path());
  std::filesystem::create_directory(root / "library");
  std::ofstream(root / "main.hpp")
      << "#include \"plain.hpp\"\n#include \"near.hpp\"\n# include <far.hpp>\n#include <map>";
  std::ofstream(root / "plain.hpp") << "// THRONG_KERNEL\n#define THRONG_KERNEL inline\n#include \"hidden.hpp\"";
  std::ofstream(root / "hidden.hpp") << "THRONG_KERNEL";
  std::ofstream(root / "near.hpp") << "#include \"main.hpp\"\n#include \"far.hpp\"\nTHRONG_KERNEL";
  std::ofstream(root / "library/far.hpp") << "THRONG_KERNEL";

  const std::string library = (root / "library").string();
  const Sources sources(root / "main.hpp", std::vector<std::string_view>{library});
  std::vector<std::string> names;
  for (const auto& file : sources.files()) names.push_back(std::filesystem::path(file.path).filename().string());
  EXPECT_THAT(names, ElementsAre("far.hpp", "near.hpp", "main.hpp"));
  EXPECT_THAT(sources.opened(), testing::Contains((root / "plain.hpp").string()));
  EXPECT_TRUE(fails([&] { const Sources none(root / "gone.hpp", {}); }, ErrorCode::io, {"gone.hpp"}));
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

/// `first`, then `count` declarations, each made from its own number and the one before.
std::string chain(std::string first, std::string_view link, int count) {
  for (int i = 1; i <= count; ++i) first += fmt::format(fmt::runtime(link), i, i - 1);
  return first;
}

TEST(HostileText, MeetsALimitInsteadOfFillingTheStackOrTheHeap) {
  const std::string start = "THRONG_KERNEL void k(int i, Commands c) { ";
  for (const std::string& text : {
           start + "i = " + repeated("(", 20000),
           start + "i = " + repeated("!", 20000),
           start + repeated("{", 20000),
           start + repeated("if (i) ", 20000),
           start + "Unknown u = " + repeated("{", 20000),
           start + repeated("Lookup<", 400) + "int" + repeated(">", 400) + " x",
           start + "int a" + repeated("[1]", 20000),
           start + "int a[9999][9999][9999]{}; }",
           start + "i = i" + repeated(" + i", 30000) + "; }",
           repeated("namespace a {", 20000),
           start + "int " + repeated("a", 257) + "{}; }",
           repeated("namespace a {", 80) + repeated("using namespace b;", 256) + start + repeated("i = n;", 1000) + "}",
           "constexpr int a = a;" + start + "i = a; }",
           "struct S { S2 s; }; using S2 = S2;" + start + "S2 s{}; }",
           chain("struct S0 { int a = 1; };", "struct S{0} {{ S{1} a, b; }};", 60) + start + "S60 s{}; }",
           chain("using L0 = Components<>;", "using L{0} = Components<L{1}, L{1}>;", 60) + start +
               "c.remove<L60>({}); }",
           chain("using L0 = int;", "using L{0} = Via<L{1}, L{1}>;", 60) + start + "L60 x = i; }",
       }) {
    EXPECT_TRUE(fails([&] { survey_text(text); }, ErrorCode::compile_failed, {"k.hpp:1: error: "}))
        << text.substr(0, 80);
  }
}

TEST(HostileText, TranslatesOrIsRefusedWithALineAfterAnyMutation) {
  const std::string original = R"(using namespace throng::kernel;
    constexpr int n = 2 + 1; constexpr float w[n] = {1.0f, 2.5e-1f}; const quat q{1, 0, 0, 0};
    struct Box { vec2 low{-1, -1}; std::array<int, n> cells{}; bool on = true; }; using Body = Components<>;
    namespace a { THRONG_KERNEL Box grow(Box b, float by) { b.low -= by; return {b.low, {{1, 2}}}; } }
    THRONG_KERNEL int bump(int& v) { return v++ % 0x3; }
    THRONG_KERNEL void k(Point& p, Optional<Point&> o, Neighbours<Point> g, Array<Point&> t, Commands c, Has<Point>) {
      for (Neighbour e : g.within(q * vec3(p.x), w[1])) { if (!o.has() || e == Entity{}) continue; c.remove<Body>(e); }
      for (int i = 0; i < n; ++i) { p = Point{.count = i >> 1}; p.x *= a::grow({}, 1).low[i] > 0 ? round(p.x) : 1; }
      switch (bump(o->count)) { case n: t.atomic_add(1u, &Point::count, static_cast<int>(min(1, 2))); default: break; }
      Box b{}; for (int& cell : b.cells) do { cell <<= (int)transpose(mat2(1))[0].x; } while (false); c.spawn(Body{});
    })";
  ASSERT_NO_THROW(translate_text(original));
  const detail::kernel::SourceFile file{"k.hpp", original};
  const std::vector<detail::kernel::Token> tokens = detail::kernel::tokenize(file);

  const char* rounds = std::getenv("THRONG_TEST_SEEDS");
  for (int seed = 0; seed < (rounds != nullptr ? std::stoi(rounds) : 2000); ++seed) {
    std::mt19937 random(static_cast<unsigned>(seed));
    std::vector<std::string> words;
    words.reserve(tokens.size());
    for (const auto& token : tokens) words.push_back(std::string(token.text) + (token == ">" ? "" : " "));
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      const std::string other = words[random() % words.size()];
      std::string& word = words[random() % words.size()];
      const std::string choices[] = {"", other, word + other, std::string(1, static_cast<char>(random()))};
      word = choices[random() % 4];
    }
    std::string text;
    for (const std::string& word : words) text += word;
    try {
      seed % 4 == 0 ? survey_text(text) : static_cast<void>(translate_text(text));
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), testing::StartsWith("k.hpp:")) << text;
    }
  }
}

}  // namespace
}  // namespace throng::test
