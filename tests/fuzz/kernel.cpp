#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include "throng/core/error.hpp"
#include "throng/ecs/entity.hpp"
#include "throng/kernel/detail/capture.hpp"

#include "fuzz/target.hpp"
#include "kernel/embed/generated_header.hpp"
#include "kernel/language/text/outline.hpp"
#include "kernel/language/text/survey.hpp"
#include "kernel/language/translate.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's, and null without it.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

// An input is a kernel header. It takes a real one's way: survey, generated header, and then each kernel to GLSL.
namespace throng::fuzz {
namespace {

namespace kernel = detail::kernel;

enum class Mood { calm, angry };
THRONG_ENUM(Mood, calm, angry);

struct Point {
  float x = 1;
  int count = 0;
};
THRONG_FIELDS(Point, x, count);

struct Thing {
  Mood mood = Mood::angry;
  std::int64_t big = -1;
  std::array<Point, 2> ends{};
  glm::mat3 basis{1};
  Entity owner;
  double wide = 2;
};
THRONG_FIELDS(Thing, mood, big, ends, basis, owner, wide);

struct Asleep {};
THRONG_COMPONENT(Asleep);

struct Layer {
  using throng_kernel_parameter = void;  // NOLINT(readability-identifier-naming)
};

struct Meaning {
  std::string_view spelling;
  kernel::Captured (*capture)();
};

template <class T>
kernel::Captured constant() {
  return kernel::capture_constant<const T&>(T{});
}

constexpr Meaning type_meanings[] = {
    {"Point", kernel::capture<Point>},   {"Thing", kernel::capture<Thing>},
    {"Asleep", kernel::capture<Asleep>}, {"Body", kernel::capture<Components<Point, Asleep>>},
    {"Mood", kernel::capture<Mood>},     {"Layer<Point>", kernel::capture<Layer>},
    {"width", kernel::capture<4>}};
constexpr Meaning constant_meanings[] = {
    {"width", kernel::capture<4>},    {"Mood::angry", kernel::capture<Mood::angry>},
    {"speed", constant<float>},       {"model", constant<Thing>},
    {"asleep", constant<Asleep>},     {"up", constant<glm::vec3>},
    {"huge", kernel::capture<~0ull>}, {"yes", kernel::capture<true>}};

/// Stands in for the C++ compiler: a name that is not listed gets one of the listed meanings.
kernel::OutsideName resolve(const kernel::Survey::Outside& name) {
  const auto meanings = name.is_constant ? std::span<const Meaning>(constant_meanings) : type_meanings;
  const auto listed =
      std::ranges::find_if(meanings, [&](const Meaning& one) { return name.spelling.ends_with(one.spelling); });
  const Meaning& meaning = listed != meanings.end() ? *listed : meanings[name.spelling.size() % meanings.size()];
  return {name.scope, name.spelling, meaning.capture};
}

void translate_all(std::span<const kernel::SourceFile> files) {
  static_cast<void>(kernel::generated_header(files, {}));
  const kernel::Survey found = kernel::survey(files);
  std::vector<kernel::OutsideName> names(found.names.size());
  std::ranges::transform(found.names, names.begin(), resolve);
  for (const auto& entry : std::span(found.kernels).first(std::min<std::size_t>(found.kernels.size(), 2))) {
    detail::GlslTypes types;
    const kernel::Translation result =
        kernel::translate(files, {.names = names}, kernel::qualified(entry.scope, entry.name.text), types);
    const std::string glsl = types.text() + result.preamble + result.body;
    require(result.body.find(result.entry + "(") != std::string::npos, "the GLSL lacks its entry");
    require(std::ranges::all_of(glsl, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }),
            "not GLSL's letters");
    for (const std::string_view pair : {"()", "[]", "{}"}) {
      require(std::ranges::count(glsl, pair[0]) == std::ranges::count(glsl, pair[1]), "the GLSL's brackets are open");
    }
  }
}

/// Puts a few tokens of a seed, or of the text itself, in place of a few of the text's.
std::string with_other_tokens(std::string_view text, std::minstd_rand& random) {
  static const std::vector<std::string> sources = seeds();
  const auto some_tokens = [&](std::string_view from) {
    const kernel::SourceFile file{"", from};
    std::vector<kernel::Token> tokens = kernel::tokenize(file);
    // The end, and words such as `and`, have a text that is not in the file.
    std::erase_if(tokens, [&](const kernel::Token& token) {
      return std::less()(token.text.data(), from.data()) || !std::less()(token.text.data(), from.data() + from.size());
    });
    if (tokens.empty()) return from;
    const std::size_t first = random() % tokens.size();
    const std::size_t count = random() % 2 == 0 ? 1 : random() % 8;
    const auto offset = [&](std::size_t token) {
      return static_cast<std::size_t>(tokens[token].text.data() - from.data());
    };
    return from.substr(offset(first), offset(std::min(first + count, tokens.size() - 1)) - offset(first));
  };
  const std::string_view old = some_tokens(text);
  const std::string_view fresh = some_tokens(random() % 2 == 0 ? text : sources[random() % sources.size()]);
  return std::string(text).replace(static_cast<std::size_t>(old.data() - text.data()), old.size(), fresh);
}

}  // namespace

std::vector<std::string> seeds() {
  return {
      "THRONG_KERNEL void k(Point& p, Param<float> dt) { p.x += dt * speed; }",
      "\uFEFF#ifndef G\r\n#define G /* \u00E9\r\n*/\r\n[[nodiscard]] THRONG_KERNEL void k() {}  // \\\r\n#endif",
      R"(constexpr int n = 2 + 1; constexpr float w[] = {1.0f, 2.5e-1f}; const quat q{1, 0, 0, 0};
THRONG_KERNEL void k(Point& p) { for (float v : w) p.x += (q * vec3(v)).y * w[n % 2]; })",
      R"(struct Box { vec2 low{-1, -1}; std::array<int, 3> cells{}; bool on = true; }; using Two = Box[2];
namespace a { THRONG_KERNEL Box grow(Box b, float by) { b.low -= by; return {b.low, {{1, 2}}}; } }
THRONG_KERNEL void k(Point& p) { Two t{}; Box& b = t[1]; b = a::grow({.on = false}, 1); p.count = b.cells.size(); })",
      R"(THRONG_KERNEL int bump(int& v); THRONG_KERNEL int bump(int& v) { return v++ % 0x3; }
THRONG_KERNEL float bump(Mood m) { return m == Mood::angry ? 1.0f : 0; }
THRONG_KERNEL void k(Optional<Point&> o, Thing& t) { if (o.has() and not yes) o->x = bump(t.mood); else bump(o->count); })",
      R"(THRONG_KERNEL void k(Entity self, Commands c, Has<Point>, Events<Point> e, Random r) {
  const Entity child = c.spawn(Body{{1, 2}, {}}, model); c.add(self, asleep, Point{r.uniform()});
  c.remove<Body, Thing>(child); c.set(self, Thing{.big = 1ll << 40}); e.send({.count = 1}); c.destroy(self); })",
      R"(THRONG_KERNEL void k(Neighbours<Point> g, Array<Point&> t, Lookup<Thing> l, Histogram<width> h, Layer<Point> y) {
  for (Neighbour e : g.within(up, 1)) { if (e == Entity{} || !l.has(e)) continue; h.add(l.get(e).ends[1].count); }
  t.atomic_add(1u, &Point::count, static_cast<int>(min(1, 2))); y.play(huge); })",
      R"(THRONG_KERNEL void k(Point& p, const Resource<Thing> t) {
  switch (p.count) { case width: p.count <<= 0b1'0; break; default: return; }
  for (unsigned int i = 0u, j = 9; i < j; ++i, j--) do { p.count ^= ~i >> 1 | (int)p.x & 07; } while (false);
  if (const bool b = t->owner != Entity{}; b) while (p.x >= 0x1p3f) p.x /= -2; })",
      R"(using namespace throng::kernel;
THRONG_KERNEL void k(Thing& t, Via<Thing, Point> v, Sum<Point> s) {
  const quat q = slerp(angleAxis(std::numbers::pi_v<float>, up), quat(1, vec3{}), 0.5f) * 2.0f;
  t.basis = transpose(inverse(mat3(q) * mat3_cast(-q))); ivec2 i = ivec2(7) % 2;
  s.add({round(pow(abs(v->x), 2.0f)) + atan(t.basis[0].x, dot(up, up)), std::max(i.x, std::numeric_limits<int>::min())}); })",
      R"(namespace game::ai { enum class Mood { calm }; struct Point { float x; }; THRONG_FIELDS(Point, x);
template <class T> struct Host { T* p; void run() { throw R"x(})x"; } }; inline int other(char c = '}') { return 0; }
static constexpr uint64_t most = 18446744073709551615ull / 2 - (1 < 2 ? 3 : 4);
THRONG_KERNEL void k(Point& p) noexcept { static_assert(most > 0); (void)p; p = ::game::ai::Point{float(most)}; } })"};
}

bool accepts(std::string_view input) {
  const kernel::SourceFile file{"k.hpp", input};
  try {
    translate_all({&file, 1});
    return true;
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(error.code() == ErrorCode::compile_failed && message.starts_with("k.hpp:") && message[6] >= '1' &&
                message[6] <= '9',
            message);
    return false;
  }
}

}  // namespace throng::fuzz

/// Changes of single bytes seldom leave C++ that gets past the first error, so most changes are of tokens.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 4 == 0) return LLVMFuzzerMutate(bytes, size, room);
  const std::string text = throng::fuzz::with_other_tokens({reinterpret_cast<const char*>(bytes), size}, random);
  return text.copy(reinterpret_cast<char*>(bytes), room);
}
