#pragma once

namespace throng::detail::ecs {

struct System;
struct WorldState;

/// How the layer above takes part in a system's run without this one knowing it. It lives as long as the system's body.
/// Each call is made on the world's thread, and what it throws is blamed on the system.
class SystemDriver {
 public:
  virtual ~SystemDriver() = default;

  /// For a system that is `on_device`, once its chunks are known: the whole run. It records all of it, or throws.
  virtual void record(WorldState& world, System& system) = 0;
  /// For any other: before its tasks, and after them unless one threw.
  virtual void prepare(WorldState& world, System& system) = 0;
  virtual void finish(WorldState& world, System& system) = 0;
};

}  // namespace throng::detail::ecs
