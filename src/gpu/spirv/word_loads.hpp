#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>

#include "gpu/spirv/editor.hpp"

namespace throng::detail::spirv {

/// Rewrites a shader's code so that it reads some of its global variables from a private array of words instead. Each
/// load becomes loads of words, and a value made of them, so no type is needed in a second storage class.
class WordLoads {
 public:
  using Id = std::uint32_t;

  /// Declares an array of `count` words.
  WordLoads(Editor& editor, std::uint32_t count);

  /// The variable's value lies in the array from `first_word` on, as its decorations lay it out.
  void redirect(const Instruction& variable, std::uint32_t first_word);
  /// Copies the old code to the editor. False if it uses such a variable in a way that words cannot stand for.
  [[nodiscard]] bool write_code();

  /// Adds code that sets one of the words.
  void store(std::uint32_t word, Id value);
  [[nodiscard]] Id constant(std::uint32_t number);

  const Id uint_type;
  const Id uvec2_type;
  [[nodiscard]] Id array() const noexcept { return array_; }

 private:
  /// What a pointer into a redirected variable points to.
  struct Place {
    Id type = 0;
    std::uint32_t offset = 0;  // In bytes.
    Id more_words = 0;         // A value to add to it, if an index is known only at run time.
    std::uint32_t matrix_stride = 0;
  };
  struct Member {
    std::uint32_t offset = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;
  };

  void note_decoration(const Instruction& instruction);
  void write(const Instruction& instruction);
  [[nodiscard]] std::uint32_t stride_in(const Place& place);
  [[nodiscard]] std::uint32_t parts_in(const Instruction& type);
  [[nodiscard]] Place part_of(Place place, std::uint32_t index);
  [[nodiscard]] Place follow(Place place, Id index);
  [[nodiscard]] Id load(const Place& place);
  [[nodiscard]] Id load_word(const Place& place, std::uint32_t word);

  Editor& editor_;
  std::unordered_map<Id, Instruction> types_;
  std::unordered_map<Id, std::uint32_t> numbers_;  // The old constants' low words.
  std::unordered_map<std::uint32_t, Id> constants_;
  std::unordered_map<Id, std::uint32_t> array_strides_;
  std::map<std::pair<Id, std::uint32_t>, Member> members_;
  std::unordered_map<Id, Place> places_;
  Id word_pointer_ = 0;
  Id array_ = 0;
  bool is_possible_ = true;
};

}  // namespace throng::detail::spirv
