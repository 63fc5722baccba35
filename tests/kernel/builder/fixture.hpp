#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "throng/kernel/builder.hpp"

#include "support/errors.hpp"
#include "support/gpu.hpp"

// The worlds that run built kernels here have no C++ type for any component.
namespace scripted {

using namespace throng;
using ::testing::ElementsAre;
using throng::test::fails;
using Kind = ParameterKind;
using Value = KernelValue;

inline const Schema real = Schema::scalar(Scalar::float32);
inline const Schema integer = Schema::scalar(Scalar::int32);
inline const Schema word = Schema::scalar(Scalar::uint32);
inline const Schema entity_type = Schema::handle("Entity");

/// A component with one field, "value".
inline Schema holding(const std::string& name, const Schema& type) {
  return Schema::structure(name, {{"value", type}});
}

template <class Number>
std::vector<Number> numbers_in(std::span<const std::byte> bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  if (!numbers.empty()) std::memcpy(static_cast<void*>(numbers.data()), bytes.data(), bytes.size());
  return numbers;
}

class BuiltKernels : public ::testing::TestWithParam<Side> {
 protected:
  /// One entity for each value of the type that the numbers hold.
  template <class Number>
  std::vector<Entity> spawn(const Schema& type, const std::vector<Number>& numbers) {
    const std::span<const std::byte> values = std::as_bytes(std::span(numbers));
    std::vector<Entity> entities(values.size() / type.size());
    const ComponentId component = world.component(type);
    world.spawn_bytes(entities, {&component, 1}, {&values, 1});
    return entities;
  }
  template <class Number>
  void add(Entity entity, const Schema& type, const Number& value) {
    world.add_bytes(entity, world.component(type), bytes_of(value));
  }

  template <class Number = int>
  std::vector<Number> get(Entity entity, const Schema& type) {
    return numbers_in<Number>(world.get_bytes(entity, world.component(type)));
  }
  /// The numbers of all entities that have the component, in the order of rows.
  template <class Number = int>
  std::vector<Number> column(const Schema& type) {
    std::vector<Number> all;
    for (const Entity entity : world.select(Filter{{world.component(type)}})) {
      for (const Number number : get<Number>(entity, type)) all.push_back(number);
    }
    return all;
  }

  const Side side = GetParam();
  World world{test::shared_context()};
  KernelBuilder k{"script"};
};

}  // namespace scripted
