#pragma once

#include <array>
#include <bit>
#include <functional>
#include <span>
#include <type_traits>

#include "throng/kernel/detail/takes.hpp"

#include "core/bits.hpp"
#include "kernel/interpreter/lanes.hpp"

namespace throng::detail::kernel {

/// One row's use of an operation of a kernel's parameter: the row, and where its arguments and its result are.
struct RowCall {
  /// The argument that starts at this word.
  template <class T>
  [[nodiscard]] T argument(std::size_t first = 0) const noexcept {
    std::array<std::uint32_t, sizeof(T) / 4> words;
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = get_lane<std::uint32_t>(memory + arguments[first + i], lane);
    return std::bit_cast<T>(words);
  }
  /// The view that the parameter's input gave for the row's task.
  template <class T>
  [[nodiscard]] T& view() const noexcept {
    return *static_cast<T*>(source.view);
  }
  /// The row's own `Operation::state_size` bytes.
  template <class T>
  [[nodiscard]] T* state() const noexcept {
    return reinterpret_cast<T*>(states) + lane;
  }
  /// In its chunk.
  [[nodiscard]] std::size_t row() const noexcept { return rows[lane]; }

  /// The result is a pointer, a `bool`, or whole words.
  template <class T>
  void give(const T& value) const noexcept {
    if constexpr (std::is_pointer_v<T>) {
      set_lane(result, lane, address_bits(value));
    } else if constexpr (std::is_same_v<T, bool>) {
      give(value ? 1u : 0u);
    } else {
      const auto words = std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(value);
      for (std::size_t i = 0; i < words.size(); ++i) set_lane(result + i * register_bytes, lane, words[i]);
    }
  }

  Source source;
  const std::uint32_t* rows = nullptr;
  const std::byte* memory = nullptr;
  const std::uint32_t* arguments = nullptr;  ///< Their registers, in `memory`.
  std::byte* result = nullptr;
  std::byte* states = nullptr;
  std::uint32_t lane = 0;
};

/// How the interpreter does one operation of a kernel's parameter, such as `Lookup::get`. Rows run side by side, so an
/// effect whose order matters goes in `in_row_order`.
struct Operation {
  /// Calls `function(call)` for each row as soon as it gets there, and gives the row what that returns. An `Error` that
  /// it throws fails the row.
  template <class Function>
  [[nodiscard]] static Operation of(const Function& function, std::uint32_t bytes_of_state = 0) {
    const auto serve = [function](const RowCall& shared, LaneMask& lanes) {
      RowCall call = shared;  // No result can alias a local copy, so it stays in registers.
      for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
        lanes = rest;
        call.lane = lowest_bit(rest);
        if constexpr (std::is_void_v<decltype(function(call))>) {
          function(call);
        } else {
          call.give(function(call));
        }
      }
    };
    return {.at_once = serve, .state_size = bytes_of_state};
  }

  /// Serves the lanes, lowest first. If it throws, it leaves those that are not done.
  std::function<void(const RowCall& call, LaneMask& lanes)> at_once{};
  /// Called later, with the arguments' words, in the order of rows and then of each row's calls.
  std::function<void(const Source& source, std::span<const std::uint32_t> words)> in_row_order{};
  /// Of what each row keeps between calls: the state of a search, or else the parameter's, which starts as zeros.
  std::uint32_t state_size = 0;
  /// What `at_once` gives depends on how often earlier rows have called it.
  bool counts_calls = false;
};

}  // namespace throng::detail::kernel
