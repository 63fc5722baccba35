#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "throng/ecs/any_commands.hpp"
#include "throng/gpu/buffer.hpp"

#include "ecs/storage/archetype.hpp"

namespace throng::detail::ecs {

/// A command that a kernel's code can give, as far as that is known before it runs.
struct CommandShape {
  /// Which entity it names.
  enum class Target : std::uint8_t { own_row, own_spawn, any };
  /// A command starts with its row's ordinal, its number among the row's commands, and its entity. Its values follow,
  /// each padded to whole words, and the whole is padded to four words.
  static constexpr std::uint32_t header_words = 4;

  [[nodiscard]] std::uint32_t value_words(const ComponentState& component) const noexcept {
    return verb != Verb::remove ? words_for(component.size) : 0;
  }

  Verb verb = Verb::destroy;
  Target target = Target::any;
  std::vector<ComponentState*> components{};
  std::uint32_t words = header_words;
  std::optional<std::uint64_t> most_a_row{};
};

/// All the commands that one kernel can give. The bounds are empty if it gives any in a loop.
struct CommandShapes {
  std::vector<CommandShape> all;
  std::optional<std::uint64_t> commands_a_row;
  std::optional<std::uint64_t> spawns_a_row;
  /// It may do more with the entity that a spawn returns than aim commands at it.
  bool spawns_escape = false;
};

/// Holds the commands of one run of a kernel on the device, in a list for each shape and in no order. Their counts are
/// in the run's tally. It is reused once they have been applied.
struct DeviceCommands {
  struct List {
    std::optional<Buffer> buffer;
    std::uint32_t capacity = 0;  ///< In commands.
  };

  std::shared_ptr<const CommandShapes> shapes;
  std::vector<List> lists;
  bool in_host_memory = false;
  bool sure_to_fit = false;  ///< And so are the run's events.

  // Of the run.
  std::vector<Archetype*> archetypes;  ///< That it visited.
  std::uint64_t host_revision = 0;     ///< `DeviceRows`'s.
  std::uint64_t bytes_read_back = 0;   ///< The world's.
  std::uint32_t rows = 0;              ///< Its ordinals are below this.
  std::uint32_t serial = 0;            ///< The generation of the first row's provisional entities.
  // The shapes' bounds, or else what a trial has found.
  std::uint64_t commands_a_row = 0;
  std::uint64_t spawns_a_row = 0;
  std::optional<std::uint64_t> spawns;  ///< In all, if it was a trial.
};

}  // namespace throng::detail::ecs
