#pragma once

#include <array>
#include <initializer_list>

#include "ecs/population/plan_words.hpp"

namespace throng::detail::ecs {

/// Records the dispatches of a sync point on the device. The README says what each does.
class Passes {
 public:
  Passes(Coherence& coherence, const CommandPlan& plan, PlanWords& words) noexcept
      : coherence_(coherence), plan_(plan), words_(words) {}

  /// Does all that can fail: it publishes the plan, makes the pipelines and uploads what the CPU has written.
  void prepare();
  /// Counts what the commands would add, and changes nothing.
  void rehearse();
  void apply();

 private:
  enum Shader : std::uint8_t { open, vote, mark, count, sum, resolve, birth, move, write, close, shader_count };
  /// As in plan.glsl.
  enum Phase : std::uint8_t { arrivals = 1, deaths = 2, rehearsal = 4 };
  /// `Push` in plan.glsl.
  struct Arguments {
    DeviceAddress plan = 0;
    DeviceAddress scratch = 0;
    DeviceAddress commands = 0;
    DeviceAddress tally = 0;
    DeviceAddress report = 0;
    std::uint32_t subject = 0;
    std::uint32_t detail = 0;
    std::uint32_t serial = 0;
    std::uint32_t phases = 0;
    std::uint32_t block_count = 0;
    std::uint32_t stamp = 0;
    std::uint32_t report_stamp = 0;
    std::uint32_t padding = 0;
  };

  void make(Shader shader);
  /// Later dispatches wait for the earlier ones. Those between two calls run at once.
  void next_pass() noexcept { waits_ = true; }
  void dispatch(Shader shader, std::uint32_t groups, std::optional<std::size_t> size_at = {});
  void over_lists(Shader shader, std::initializer_list<Verb> verbs);
  void open_and_vote();
  void rank(std::uint32_t phases, std::initializer_list<Verb> verbs);
  void close_gaps(std::uint32_t kind);
  [[nodiscard]] std::uint32_t groups_for_rows() const noexcept;

  Coherence& coherence_;
  const CommandPlan& plan_;
  PlanWords& words_;
  std::array<const Pipeline*, shader_count> pipelines_{};
  std::vector<Use> uses_;
  Arguments arguments_;
  bool waits_ = true;
};

}  // namespace throng::detail::ecs
