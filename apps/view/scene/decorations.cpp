#include "view/scene/decorations.hpp"

#include <iterator>
#include <string>

#include <fmt/core.h>

#include "throng/shader/compiler.hpp"

#include "drift.kernels.hpp"
#include "stage/random_sequence.hpp"

namespace throng::apps {

/// A row of the table "confetti": one falling piece of paper.
struct Scrap {
  glm::vec3 position;
  float fall;  ///< Metres a second.
  glm::vec3 colour;
  float size;
  float turn;
};
THRONG_FIELDS(Scrap, position, fall, colour, size, turn);

namespace {

using balloons::Air;
using balloons::Flight;
using balloons::Look;
using balloons::Step;

constexpr int balloon_count = 40;
constexpr int scrap_count = 3000;
constexpr std::uint32_t balloon_vertices = 6 * 16 * 15;  // Sides and rings, as in balloon.vert.
constexpr Air first_air{.low = {-12, 0, -24}, .high = {12, 9, 2}, .wind = {0.35f, 0, 0}};

constexpr const char* flutter_body = R"(
  row.turn = mod(row.turn + 9.0 * row.fall * seconds, radians(3600.0));
  const vec3 sway = 0.3 * vec3(sin(row.turn), 0.0, cos(0.7 * row.turn));
  const vec3 moved = row.position + seconds * (air.wind + sway - vec3(0.0, row.fall, 0.0));
  row.position = air.low + mod(moved - air.low, max(air.high - air.low, 0.1));
)";
constexpr const char* frame_text =
#include "frame.glsl.inc"
    ;
constexpr const char* balloon_text =
#include "balloon.vert.inc"
    ;
constexpr const char* confetti_text =
#include "confetti.vert.inc"
    ;

glm::vec3 festive_colour(RandomSequence& random) {
  constexpr glm::vec3 colours[] = {
      {0.9f, 0.04f, 0.04f}, {0.95f, 0.75f, 0.1f}, {0.05f, 0.25f, 0.9f}, {0.95f, 0.35f, 0.5f}, {0.9f, 0.9f, 0.9f}};
  return colours[random.below(std::size(colours))];
}

glm::vec3 somewhere(RandomSequence& random) {
  return glm::mix(first_air.low, first_air.high, glm::vec3{random.unit(), random.unit(), random.unit()});
}

RenderQuery balloon_query() { return render_query<Flight, Look>("balloon"); }

/// `accessors` were generated for the address `source`.
std::vector<std::uint32_t> compile_props(Context& context, std::string_view name, std::string_view accessors,
                                         std::string_view body) {
  const std::string text =
      fmt::format("#version 460\nlayout(push_constant) uniform Push {{ uvec2 source; }};\n{}\n{}\n#line 1\n{}",
                  accessors, frame_text, body);
  return shader_compiler(context).compile({.name = name, .text = text, .stage = ShaderStage::vertex});
}

}  // namespace

Decorations::Decorations(Context& context, World& world, Database& database, Renderer& renderer, const Target& target)
    : world_(world),
      confetti_(database.table<Scrap>("confetti")),
      flutter_(database.compute(confetti_, flutter_body, param<Air>("air"), param<float>("seconds"))),
      confetti_use_(confetti_.use(Access::read)),
      balloons_(world, balloon_query()) {
  RandomSequence random(3);
  for (int balloon = 0; balloon < balloon_count; ++balloon) {
    const Flight flight{somewhere(random), 0.5f + random.within(0.2f)};
    world.spawn(flight, Look{festive_colour(random), 0.17f + random.within(0.02f)});
  }
  for (int scrap = 0; scrap < scrap_count; ++scrap) {
    confetti_.add_bytes(bytes_of(
        Scrap{somewhere(random), 0.7f + random.within(0.25f), festive_colour(random), 0.022f, 60 * random.unit()}));
  }
  world.set_resource(first_air);
  world.set_resource(Step{});
  world.add_system("drift", balloons::kernels::drift, on_gpu);

  const auto pipeline = [&](std::string_view name, const std::string& accessors, const char* body) {
    return renderer.make_props_pipeline(compile_props(context, name, accessors, body), target);
  };
  props_ = {Props{.pipeline = pipeline("balloon.vert", render_glsl(balloon_query(), "source"), balloon_text),
                  .vertices = balloon_vertices},
            Props{.pipeline = pipeline("confetti.vert", confetti_.glsl({.address = "source"}), confetti_text),
                  .address = confetti_.address(),
                  .uses = {&confetti_use_, 1},
                  .vertices = 6,
                  .instances = scrap_count}};
}

void Decorations::update(float seconds) {
  world_.set_resource(Step{seconds});
  world_.step();
  flutter_.run(world_.resource<Air>(), seconds);
}

std::span<const Props> Decorations::props() {
  const RenderBatch batch = balloons_.prepare();
  props_[0].address = batch.address;
  props_[0].uses = batch.uses;
  props_[0].instances = batch.count;
  return props_;
}

}  // namespace throng::apps
