#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/fail.hpp"

namespace throng::detail::gltf {

class List;

/// Reads the members of one JSON object with their types checked, and names the object's place in the file in its
/// errors. A member that is missing, null or empty is absent, as are all members of an absent element.
class Element {
 public:
  Element() = default;
  explicit Element(const nlohmann::json& root) : value_(&root) {}

  explicit operator bool() const { return value_ != nullptr; }
  /// Its position in its list.
  [[nodiscard]] std::uint32_t index() const { return *steps_.at(depth_ - 1).index; }
  [[nodiscard]] std::string name() const { return std::string(text_or_nothing("name")); }
  [[nodiscard]] std::vector<std::string_view> keys() const;

  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
  /// Fails if the member is absent.
  void require(std::string_view key) const;

  [[nodiscard]] Element object(std::string_view key) const;
  [[nodiscard]] Element extension(std::string_view name) const;
  /// `kind` is what messages call one item.
  [[nodiscard]] List list(std::string_view key, std::string_view kind) const;

  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] std::string_view text(std::string_view key, std::string_view otherwise = {}) const;
  /// Empty, and not an error, for a member of another type.
  [[nodiscard]] std::string_view text_or_nothing(std::string_view key) const;
  [[nodiscard]] std::vector<std::string_view> texts(std::string_view key) const;
  /// A whole number below 2^32, so that a product of two cannot overflow. Required, if there is no `otherwise`.
  [[nodiscard]] std::uint64_t whole(std::string_view key, std::optional<std::uint32_t> otherwise = {}) const;
  [[nodiscard]] float number(std::string_view key, float otherwise) const;
  /// Finite numbers: none, or `count` of them if that is given.
  [[nodiscard]] std::vector<float> numbers(std::string_view key, std::optional<std::size_t> count = {}) const;

  /// The member as an index into `list`. Some exporters write -1 for none.
  [[nodiscard]] std::optional<std::uint32_t> index_into(const List& list, std::string_view key) const;
  [[nodiscard]] std::vector<std::uint32_t> indices_into(const List& list, std::string_view key) const;
  /// The item of `list` that a required member refers to.
  [[nodiscard]] Element follow(const List& list, std::string_view key) const;

  /// The value that the member's text stands for.
  template <class T, std::size_t Count>
  [[nodiscard]] T choice(std::string_view key, const std::pair<std::string_view, T> (&choices)[Count],
                         std::string_view otherwise = {}) const {
    const std::string_view given = text(key, otherwise);
    for (const auto& [spelling, value] : choices) {
      if (spelling == given) return value;
    }
    std::string expected;
    for (const auto& known : choices) expected.append(expected.empty() ? "one of " : ", ").append(known.first);
    require(key);
    reject(key, *find(key), expected);
  }

  /// `message` after the element's place, as in `animation 3 ("Run"), sampler 12: message`.
  [[nodiscard]] std::string say(std::string_view message) const;

  template <class... Arguments>
  [[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    throw Error(code, say(fmt::format(format, std::forward<Arguments>(arguments)...)));
  }
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    fail(ErrorCode::bad_file, format, std::forward<Arguments>(arguments)...);
  }

 private:
  friend class List;

  /// One level of the path from the root to an element, for messages.
  struct Step {
    std::string_view kind;
    std::optional<std::uint32_t> index;
    const nlohmann::json* value = nullptr;
  };

  [[nodiscard]] const nlohmann::json* find(std::string_view key) const;
  [[nodiscard]] const nlohmann::json* find_array(std::string_view key) const;
  [[nodiscard]] Element descend(const Step& step) const;
  [[nodiscard]] std::uint32_t to_whole(std::string_view key, const nlohmann::json& value) const;
  [[nodiscard]] float to_float(std::string_view key, const nlohmann::json& value) const;
  [[nodiscard]] std::uint32_t to_index(std::string_view key, const nlohmann::json& value, const List& list) const;
  [[noreturn]] void reject(std::string_view key, const nlohmann::json& value, std::string_view expected) const;

  const nlohmann::json* value_ = nullptr;
  std::array<Step, 4> steps_;
  std::size_t depth_ = 0;
};

/// Gives the objects of one JSON array, such as the file's nodes, as elements. An absent array is empty.
class List {
 public:
  class Iterator {
   public:
    Iterator(const List& list, std::uint32_t index) : list_(&list), index_(index) {}
    Element operator*() const { return (*list_)[index_]; }
    void operator++() { ++index_; }
    bool operator==(const Iterator&) const = default;

   private:
    const List* list_;
    std::uint32_t index_;
  };

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] Element operator[](std::uint32_t index) const;
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, size_}; }

 private:
  friend class Element;

  Element owner_;
  std::string_view key_;
  std::string_view kind_;
  const nlohmann::json* items_ = nullptr;
  std::uint32_t size_ = 0;
};

}  // namespace throng::detail::gltf
