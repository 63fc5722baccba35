#pragma once

#include <memory>
#include <vector>

#include "ecs/system_list.hpp"
#include "gpu/trace/tracer.hpp"

namespace throng::detail::ecs {

/// Runs a world's systems, and holds its sync points.
class Scheduler {
 public:
  explicit Scheduler(WorldState& world) noexcept : systems(world), world_(world) {}

  void step(std::string_view schedule);
  void run_named(std::string_view name);
  void run_now(const Signature& signature, Closure<Batch> body, const SystemOptions& options, bool in_order);
  /// As `run_now` across workers, for a system that the caller has declared and keeps.
  void run_kept(System& system);
  /// Goes on past the failures of commands, rules and finalizers, and notes the first.
  void sync(FirstFailure& failure);

  /// The context's, if there is one.
  [[nodiscard]] Tracer& tracer() noexcept;

  SystemList systems;

 private:
  struct Job {
    System* system = nullptr;
    std::uint32_t task = 0;
    std::exception_ptr thrown;
  };

  void prepare(System& system, bool in_order);
  void finish(System& system) noexcept;
  void record(System& system) noexcept;
  void run_tasks(std::span<System* const> stage);
  void run_here(System& system);
  void run_stage(std::span<System* const> stage, FirstFailure& failure);
  void run_waves(std::span<System* const> stage);
  void run_job(Job& job) noexcept;
  void run_jobs() noexcept;
  void run_alone(System& system, FirstFailure& failure);
  void end_tick() noexcept;

  WorldState& world_;
  Tracer own_tracer_;
  std::vector<std::unique_ptr<System>> nameless_;  // One for each depth of `each` and `run`, kept for their memory.
  std::uint32_t nameless_depth_ = 0;
  std::vector<System*> begun_;
  std::vector<Job> jobs_;
};

}  // namespace throng::detail::ecs
