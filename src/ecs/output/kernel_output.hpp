#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "throng/core/error.hpp"
#include "throng/ecs/any_commands.hpp"
#include "throng/gpu/buffer.hpp"

#include "ecs/commands/provisionals.hpp"
#include "ecs/output/device_commands.hpp"

namespace throng::detail::ecs {

/// One command, component or event in a kernel's output. It is stored as a heading word, which has its kind and above
/// that a type's number, and then its content, padded with zeros to whole words.
struct OutputRecord {
  /// A command is one of the first five, which are the verbs and hold an entity, and then a `value` or `type` for each
  /// of its components. A spawn holds the provisional entity that the kernel was given.
  enum class Kind : std::uint8_t { spawn, add, set, remove, destroy, value, type, event };
  static constexpr std::uint32_t kind_bits = 3;

  [[nodiscard]] static constexpr std::uint32_t heading(Kind kind, std::uint32_t type = 0) noexcept {
    return type << kind_bits | static_cast<std::uint32_t>(kind);
  }
  [[nodiscard]] bool is_verb() const noexcept { return kind <= Kind::destroy; }

  Kind kind = Kind::destroy;
  ComponentState* type = nullptr;  ///< Null for a verb.
  std::span<const std::uint32_t> content;
};

/// The memory into which a dispatch writes its output. The host buffer has a copy of the `Tally` with the count of each
/// list of `DeviceCommands`, the values of the reductions, and then records in any order, each after the number of its
/// source row. Only raw GLSL gives its commands as records.
struct OutputBuffer {
  /// The counters of one dispatch. They reach the host last, so `stamp` shows that the rest is there.
  struct Tally {
    [[nodiscard]] std::uint64_t needed() const noexcept { return std::uint64_t{wraps} << 32 | words; }

    std::uint32_t stamp = 0;
    std::uint32_t wraps = 0;    ///< Of any count.
    std::uint32_t faulted = 0;  ///< A check failed, so the run puts out nothing, as one that throws on the CPU.
    std::uint32_t words = 0;    ///< That the records needed, whether or not they fitted.
    /// The most that one row gave, if they have no bounds.
    std::uint32_t commands_a_row = 0;
    std::uint32_t spawns_a_row = 0;
  };
  static constexpr std::uint32_t count_stride = 64;
  /// The word of a tally that has a list's count. A device does the atomics on one cache line in turn, so each has its
  /// own.
  static constexpr std::uint32_t count_at(std::uint32_t list) noexcept {
    return sizeof(Tally) / 4 + list * count_stride;
  }
  /// Where the device's tally has the address and the capacity of each list: away from the counts too.
  static constexpr std::uint32_t lists_at(std::uint32_t lists) noexcept { return count_at(lists); }

  [[nodiscard]] std::uint32_t tally_words() const noexcept {
    return lists != 0 ? count_at(lists - 1) + 1 : count_at(0);
  }

  std::optional<Buffer> host;
  std::optional<Buffer> tally;  ///< On the device, where atomics are fast.
  std::uint32_t lists = 0;
  std::vector<std::uint32_t> described_lists;  ///< What the tally has at `lists_at`.
  std::vector<std::uint32_t> reductions;       ///< Their types' numbers.
  std::uint32_t first_word = 0;                ///< Of the records.
  std::uint32_t capacity = 0;                  ///< In words.
  std::uint32_t stamp = 0;
};

/// Holds the commands, events and reductions of one run of a kernel, on either processor, as a list of `OutputRecord`s.
/// After a run on the device they are in its `buffer` until `collect`. It keeps its memory for reuse.
class KernelOutput {
 public:
  /// Forgets what a run put in, and keeps what it was drafted with.
  void clear_content() noexcept;

  /// The type's number in this output's records.
  std::uint32_t number_of(ComponentState& type);
  void add(OutputRecord::Kind verb, Entity entity);
  void add(OutputRecord::Kind kind, ComponentState& type, const void* value);
  /// Calls `visit(record)` for each, in order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::span<const std::uint32_t> rest = words_; !rest.empty();) {
      const OutputRecord record = *record_at(rest);
      visit(record);
      rest = rest.subspan(1 + record.content.size());
    }
  }

  [[nodiscard]] bool can_send(const ComponentState& type) const noexcept;
  /// Whether one of its events of that type names a provisional entity.
  [[nodiscard]] bool sends_provisional(const ComponentState& type) const noexcept;
  void resolve_entities(const Provisionals& provisionals) noexcept;
  [[nodiscard]] std::uint64_t record_bytes() const noexcept { return words_.size() * 4; }
  [[nodiscard]] std::uint64_t buffer_bytes() const noexcept { return buffer.host ? buffer.host->size() : 0; }

  /// Whether it has a command among its records.
  [[nodiscard]] bool has_recorded_commands() const noexcept;

  /// Gives the tally a count for each list of commands. It comes before any reduction.
  void expect_lists(std::uint32_t lists) noexcept;
  /// Lists a reduction in the buffer, and returns where its value goes, in bytes.
  std::uint32_t expect_reduction(ComponentState& type);
  /// Gives the buffer room for the reductions that it lists and `capacity` words of records. The caller records the
  /// commands that fill it, and sets `on_device`.
  void prepare_output_buffer(Context& context, std::uint32_t capacity);
  [[nodiscard]] OutputBuffer::Tally await_tally() const;
  /// The commands that a list needed room for, once the tally has been awaited.
  [[nodiscard]] std::uint32_t listed_count(std::uint32_t list) const noexcept;
  /// Whether `collect` would wait.
  [[nodiscard]] bool is_unfinished() const noexcept;
  /// Waits for the buffer if there is one, and takes its records in the order of their rows. If they did not all fit,
  /// or the device was lost, it takes none and sets `failure`.
  void collect();
  /// The failure, after the system's name, for whoever asks first.
  [[nodiscard]] std::optional<Error> take_failure();

  std::string label;  ///< Its system's.
  std::uint64_t tick = 0;
  std::uint64_t due = 0;
  std::uint64_t order = 0;
  /// The world's, as it ran. A snapshot keeps neither this nor the next, whose defaults assume the most.
  std::uint64_t clock = 0;
  bool stores_entities = true;
  bool has_commands = false;                       ///< It may, and they are still to be applied.
  std::vector<const ComponentState*> event_types;  ///< That it may have.
  std::uint64_t landed = 0;                        ///< The tick.
  std::uint64_t sequence = 0;                      ///< Rises in the order of landing.
  std::optional<Error> failure;
  OutputBuffer buffer;
  std::shared_ptr<DeviceCommands> commands;  ///< Until they are applied, or collected as records.
  bool on_device = false;

 private:
  /// Empty if the words do not start with a whole record.
  [[nodiscard]] std::optional<OutputRecord> record_at(std::span<const std::uint32_t> words) const noexcept;
  void unpack();
  void require_fit(std::uint64_t words_needed, std::uint64_t words) const;
  void read_lists();
  void take_listed_commands();
  void take_in_row_order(std::span<const std::uint32_t> records);

  /// One of `DeviceCommands`, in `listed_words_`.
  struct Listed {
    std::uint64_t order = 0;
    std::uint32_t shape = 0;
    std::size_t first_word = 0;
  };

  std::vector<ComponentState*> types_;
  std::vector<std::uint32_t> words_;
  std::vector<std::uint64_t> sorted_;
  std::vector<std::uint32_t> listed_words_;
  std::vector<Listed> listed_;
};

}  // namespace throng::detail::ecs
