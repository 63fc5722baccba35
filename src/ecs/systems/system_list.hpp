#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecs/systems/system.hpp"

namespace throng::detail::ecs {

/// Owns a world's named systems and those that compute rules' values. It groups each schedule's systems into stages,
/// within which they do not conflict and can run at once.
class SystemList {
 public:
  SystemList(Storage& storage, Coherence* coherence, const IndexList& indexes) noexcept
      : storage_(storage), coherence_(coherence), indexes_(indexes) {}

  void add(std::string_view name, const Signature& signature, Closure<Batch> body, const SystemOptions& options);
  void remove(std::string_view name);
  /// Adds a rule whose value the system computes.
  void add_rule(std::string_view name, const Signature& signature, Closure<Batch> body);
  /// Replaces the rule of this name, and its system. Either may be null.
  void set_rule(std::string_view name, std::unique_ptr<Rule> rule, std::unique_ptr<System> system = {});
  /// The systems whose code is the library's keep their places, with no body.
  void forget(const Library& library) noexcept;

  /// In the order they were first added, with their stages worked out.
  [[nodiscard]] std::span<const std::unique_ptr<System>> all();
  /// Throws if there is none.
  [[nodiscard]] System& named(std::string_view name);
  /// By stage, then order.
  [[nodiscard]] std::span<System* const> in_schedule(std::string_view schedule);
  /// Those that compute rules' values, each after those that compute its inputs.
  [[nodiscard]] std::span<const std::unique_ptr<System>> of_rules() const noexcept { return rule_systems_; }
  /// All that has a `last_run`.
  [[nodiscard]] std::vector<System*> with_rules() const;

  /// By label, the `last_run` that a snapshot had for systems that are yet to be added.
  std::map<std::string, std::uint64_t> other_last_runs;

 private:
  void assign_stages();

  Storage& storage_;
  Coherence* coherence_;
  const IndexList& indexes_;
  std::vector<std::unique_ptr<System>> rule_systems_;
  std::vector<std::unique_ptr<System>> systems_;
  std::vector<System*> by_stage_;  // By schedule, then stage, then order. Empty when out of date.
};

}  // namespace throng::detail::ecs
