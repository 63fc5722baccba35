#pragma once

#include <memory>
#include <vector>

#include "ecs/system.hpp"
#include "gpu/tracer.hpp"

namespace throng::detail::ecs {

/// Keeps a world's systems, runs them, and holds its sync points.
class Scheduler {
 public:
  explicit Scheduler(WorldState& world) noexcept : world_(world) {}

  void add(std::string_view name, const Signature& signature, Closure<Batch> body, const SystemOptions& options);
  void remove(std::string_view name);
  void forget(const Library& library) noexcept;
  /// In the order they were first added, with their stages worked out.
  [[nodiscard]] std::span<const std::unique_ptr<System>> systems();
  /// All that has a `last_run`.
  [[nodiscard]] std::vector<System*> systems_and_rules() const;

  void step(std::string_view schedule);
  void run_named(std::string_view name);
  void run_now(const Signature& signature, Closure<Batch> body, const SystemOptions& options, bool in_order);
  /// As `run_now` across workers, for a system that the caller has declared and keeps.
  void run_kept(System& system);
  /// Goes on past the failures of commands, rules and finalizers, and notes the first.
  void sync(FirstFailure& failure);

  /// The context's, if there is one.
  [[nodiscard]] Tracer& tracer() noexcept;

 private:
  struct Job {
    System* system = nullptr;
    std::uint32_t task = 0;
    std::exception_ptr thrown;
  };

  [[nodiscard]] std::vector<std::unique_ptr<System>>::iterator find(std::string_view name);
  void assign_stages();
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

  WorldState& world_;
  Tracer own_tracer_;
  std::vector<std::unique_ptr<System>> systems_;
  std::vector<System*> by_stage_;                  // By schedule, then stage, then order. Empty when out of date.
  std::vector<std::unique_ptr<System>> nameless_;  // One for each depth of `each` and `run`, kept for their memory.
  std::uint32_t nameless_depth_ = 0;
  std::vector<System*> begun_;
  std::vector<Job> jobs_;
};

}  // namespace throng::detail::ecs
