#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecs/system.hpp"

namespace throng::detail::ecs {

/// A world's named systems, and the stages that they fall into.
class SystemList {
 public:
  explicit SystemList(WorldState& world) noexcept : world_(world) {}

  void add(std::string_view name, const Signature& signature, Closure<Batch> body, const SystemOptions& options);
  void remove(std::string_view name);
  void forget(const Library& library) noexcept;

  /// In the order they were first added, with their stages worked out.
  [[nodiscard]] std::span<const std::unique_ptr<System>> all();
  /// Throws if there is none.
  [[nodiscard]] System& named(std::string_view name);
  /// By stage, then order.
  [[nodiscard]] std::span<System* const> in_schedule(std::string_view schedule);
  /// All that has a `last_run`.
  [[nodiscard]] std::vector<System*> with_rules() const;

  /// By label, the `last_run` that a snapshot had for systems that are yet to be added.
  std::map<std::string, std::uint64_t> other_last_runs;

 private:
  [[nodiscard]] std::vector<std::unique_ptr<System>>::iterator find(std::string_view name);
  void assign_stages();

  WorldState& world_;
  std::vector<std::unique_ptr<System>> systems_;
  std::vector<System*> by_stage_;  // By schedule, then stage, then order. Empty when out of date.
};

}  // namespace throng::detail::ecs
