#include "gltf/json/element.hpp"

#include <cmath>
#include <limits>

#include <nlohmann/json.hpp>

#include "gltf/json/limits.hpp"
#include "model/label.hpp"

namespace throng::detail::gltf {
namespace {

using Json = nlohmann::json;

bool is_blank(const Json& value) {
  return value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty();
}

std::string describe_value(const Json& value) {
  if (value.is_string()) return quoted_text(value.get_ref<const std::string&>());
  if (value.is_null()) return "null, NaN or Infinity";
  return value.is_structured() ? fmt::format("an {}", value.type_name()) : value.dump();
}

}  // namespace

const Json* Element::find(std::string_view key) const {
  if (value_ == nullptr) return nullptr;
  const auto member = value_->find(key);
  return member == value_->end() || is_blank(*member) ? nullptr : &*member;
}

const Json* Element::find_array(std::string_view key) const {
  const Json* value = find(key);
  if (value != nullptr && !value->is_array()) reject(key, *value, "an array");
  return value;
}

Element Element::descend(const Step& step) const {
  Element child = *this;
  child.value_ = step.value;
  child.steps_.at(child.depth_++) = step;
  if (step.value != nullptr && !step.value->is_object() && !is_blank(*step.value)) {
    child.reject("it", *step.value, "an object");
  }
  return child;
}

void Element::reject(std::string_view key, const Json& value, std::string_view expected) const {
  fail("{} is {}, not {}", key, describe_value(value), expected);
}

std::string Element::say(std::string_view message) const {
  std::string place;
  for (std::size_t i = 0; i < depth_; ++i) {
    const Step& step = steps_[i];
    place += step.index ? label(step.kind, *step.index, Element(*step.value).text_or_nothing("name"))
                        : std::string(step.kind);
    place += i + 1 < depth_ ? ", " : ": ";
  }
  return place + printable(message);  // Keys and paths come from the file.
}

std::vector<std::string_view> Element::keys() const {
  std::vector<std::string_view> result;
  if (value_ == nullptr || !value_->is_object()) return result;
  for (const auto& member : value_->get_ref<const Json::object_t&>()) result.emplace_back(member.first);
  return result;
}

void Element::require(std::string_view key) const {
  if (!has(key)) fail("{} is missing", key);
}

Element Element::object(std::string_view key) const { return descend({.kind = key, .value = find(key)}); }

Element Element::extension(std::string_view name) const {
  return descend({.kind = name, .value = object("extensions").find(name)});
}

List Element::list(std::string_view key, std::string_view kind) const {
  List result;
  result.owner_ = *this;
  result.key_ = key;
  result.kind_ = kind;
  result.items_ = find_array(key);
  const std::size_t size = result.items_ == nullptr ? 0 : result.items_->size();
  check_limit(*this, size, max_list_length, key);
  result.size_ = static_cast<std::uint32_t>(size);
  return result;
}

bool Element::flag(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) return false;
  if (value->is_number()) return value->get<double>() != 0;
  if (!value->is_boolean()) reject(key, *value, "true or false");
  return value->get<bool>();
}

std::string_view Element::text_or_nothing(std::string_view key) const {
  const Json* value = find(key);
  return value != nullptr && value->is_string() ? value->get_ref<const std::string&>() : std::string_view();
}

std::string_view Element::text(std::string_view key, std::string_view otherwise) const {
  const Json* value = find(key);
  if (value == nullptr) return otherwise;
  if (!value->is_string()) reject(key, *value, "text");
  return value->get_ref<const std::string&>();
}

std::vector<std::string_view> Element::texts(std::string_view key) const {
  std::vector<std::string_view> result;
  if (const Json* items = find_array(key)) {
    for (const Json& item : *items) {
      if (!item.is_string()) reject(fmt::format("an item of {}", key), item, "text");
      result.emplace_back(item.get_ref<const std::string&>());
    }
  }
  return result;
}

std::uint32_t Element::to_whole(std::string_view key, const Json& value) const {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > std::numeric_limits<std::uint32_t>::max() || number != std::floor(number)) {
    reject(key, value, "a whole number from 0 to 4294967295");
  }
  return static_cast<std::uint32_t>(number);
}

std::uint64_t Element::whole(std::string_view key, std::optional<std::uint32_t> otherwise) const {
  if (const Json* value = find(key)) return to_whole(key, *value);
  if (!otherwise) require(key);
  return *otherwise;
}

float Element::to_float(std::string_view key, const Json& value) const {
  if (!value.is_number() || std::abs(value.get<double>()) > std::numeric_limits<float>::max()) {
    fail("{} holds {}, not a finite 32-bit number", key, describe_value(value));
  }
  return value.get<float>();
}

float Element::number(std::string_view key, float otherwise) const {
  const Json* value = find(key);
  return value == nullptr ? otherwise : to_float(key, *value);
}

std::vector<float> Element::numbers(std::string_view key, std::optional<std::size_t> count) const {
  std::vector<float> result;
  if (const Json* items = find_array(key)) {
    if (count && items->size() != *count) fail("{} has {} numbers, not {}", key, items->size(), *count);
    result.reserve(items->size());
    for (const Json& item : *items) result.push_back(to_float(key, item));
  }
  return result;
}

std::uint32_t Element::to_index(std::string_view key, const Json& value, const List& list) const {
  const std::uint32_t index = to_whole(key, value);
  if (index >= list.size()) {
    fail("{} refers to {} {}, but the number of {} is {}", key, list.kind_, index, list.key_, list.size());
  }
  return index;
}

std::optional<std::uint32_t> Element::index_into(const List& list, std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr || (value->is_number() && value->get<double>() == -1)) return std::nullopt;
  return to_index(key, *value, list);
}

std::vector<std::uint32_t> Element::indices_into(const List& list, std::string_view key) const {
  std::vector<std::uint32_t> result;
  if (const Json* items = find_array(key)) {
    const std::string item_key = fmt::format("an item of {}", key);
    for (const Json& item : *items) result.push_back(to_index(item_key, item, list));
  }
  return result;
}

Element Element::follow(const List& list, std::string_view key) const {
  require(key);
  return list[to_index(key, *find(key), list)];
}

Element List::operator[](std::uint32_t index) const {
  return owner_.descend({.kind = kind_, .index = index, .value = &(*items_)[index]});
}

}  // namespace throng::detail::gltf
