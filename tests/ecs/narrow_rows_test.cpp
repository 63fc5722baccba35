// Columns whose values share words, while the device is ahead.

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <random>
#include <vector>

#include "ecs/device_world.hpp"

namespace throng::test {
namespace {

template <std::size_t Size>
struct Octets {
  std::array<std::uint8_t, Size> at{};

  friend bool operator==(const Octets&, const Octets&) = default;
};
THRONG_FIELDS(Octets<1>, at);
THRONG_FIELDS(Octets<3>, at);
THRONG_FIELDS(Octets<6>, at);
THRONG_FIELDS(Octets<8>, at);
THRONG_FIELDS(Octets<131>, at);

constexpr int one_in_each_byte = 0x01010101;

/// Makes random changes on both processors to a world and to a plain map. No byte gets near 255, so none carries.
template <class T>
class NarrowChurn : public DeviceWorld {
 public:
  explicit NarrowChurn(const ContextOptions& options) : DeviceWorld(options) {
    for (std::uint32_t i = 0; i < chunk_rows + 150; ++i) spawn();
  }

  void run() {
    for (int round = 0; round < 12; ++round) {
      add_on_gpu<T>(one_in_each_byte);
      for (auto& [entity, value] : model_) {
        for (std::uint8_t& byte : value.at) ++byte;
      }
      (void)moved();
      if (round % 2 == 0) destroy_many();
      for (int i = 0; i < 150; ++i) change();
      ASSERT_EQ(moved().waits, 0);
      if (round % 3 == 0) check_requests(round % 2 == 0 ? 1 : 300);
      if (round % 4 != 3) continue;
      for (const auto& [entity, value] : model_) ASSERT_EQ(world.get<T>(entity), value) << "round " << round;
    }
  }

 private:
  T any_value() {
    T value;
    for (std::uint8_t& byte : value.at) byte = static_cast<std::uint8_t>(random_() % 200);
    return value;
  }
  void spawn() {
    const T value = any_value();
    model_[alive_.emplace_back(world.spawn(value))] = value;
  }
  Entity take_any() {
    std::swap(alive_[random_() % alive_.size()], alive_.back());
    const Entity entity = alive_.back();
    alive_.pop_back();
    model_.erase(entity);
    return entity;
  }
  void destroy_many() {
    std::vector<Entity> doomed(40);
    std::ranges::generate(doomed, [this] { return take_any(); });
    world.destroy(doomed);
  }

  void change() {
    // Most changes are to a few neighbours, so that they meet in the same words.
    const Entity entity = alive_[random_() % (random_() % 4 == 0 ? alive_.size() : 40)];
    switch (random_() % 6) {
      case 0:
        return spawn();
      case 1:
        return world.destroy(take_any());
      case 2:
        return world.has<Frozen>(entity) ? world.remove<Frozen>(entity) : world.add(entity, Frozen{});
      case 3:
        return world.set(entity, T(model_[entity] = any_value()));
      default: {
        const auto offset = static_cast<std::uint32_t>(random_() % sizeof(T));
        const std::size_t size = 1 + random_() % (sizeof(T) - offset);
        const T source = any_value();
        std::memcpy(&model_[entity].at[offset], &source, size);
        world.patch_bytes(entity, world.component<T>(), offset, bytes_of(source).first(size));
      }
    }
  }

  void check_requests(std::size_t count) {
    const std::span<const Entity> asked = std::span(alive_).last(count);
    std::vector<T> whole(count);
    std::vector<std::uint8_t> last(count);
    Reader reader(gpu);
    gpu.begin_frame();
    reader.request(world.values<T>(), asked, std::span(whole));
    reader.request(world.values<T>(), asked, field(&T::at, sizeof(T) - 1), std::span(last));
    finish_frame();
    gpu.end_frame();
    for (std::size_t i = 0; i < count; ++i) {
      ASSERT_EQ(whole[i], model_[asked[i]]) << i;
      ASSERT_EQ(last[i], model_[asked[i]].at.back()) << i;
    }
  }

  std::mt19937 random_{sizeof(T)};
  std::vector<Entity> alive_;
  std::map<Entity, T> model_;
};

template <class T>
class NarrowRows : public ::testing::Test {};
using NarrowSizes = ::testing::Types<Octets<1>, Octets<3>, Octets<6>, Octets<8>, Octets<131>>;
TYPED_TEST_SUITE(NarrowRows, NarrowSizes);

}  // namespace

TYPED_TEST(NarrowRows, KeepEveryByteThroughChurnWithNoWait) { NarrowChurn<TypeParam>(for_tests()).run(); }

TEST(NarrowColumn, UploadsOnlyTheBytesThatWereWritten) {
  DeviceWorld on;
  std::vector<Entity> entities(8);
  on.world.spawn_many(entities, Octets<1>{{10}});
  on.add_on_gpu<Octets<1>>(one_in_each_byte);
  (void)on.moved();
  on.world.set(entities[1], Octets<1>{{50}});
  on.world.set(entities[3], Octets<1>{{60}});
  on.add_on_gpu<Octets<1>>(one_in_each_byte);
  EXPECT_EQ(on.moved().bytes_uploaded, 2);
  std::vector<int> values;
  values.reserve(entities.size());
  for (const Entity entity : entities) values.push_back(on.world.get<Octets<1>>(entity).at[0]);
  EXPECT_EQ(values, (std::vector{12, 51, 12, 61, 12, 12, 12, 12}));
}

TEST(NarrowColumn, UploadsMoreLoneBytesThanAChunkOfStagingHolds) {
  ContextOptions options = for_tests();
  options.staging_bytes = 2048;
  DeviceWorld on(options);
  std::vector<Entity> entities(1000);
  on.world.spawn_many(entities, Octets<1>{{10}});
  on.add_on_gpu<Octets<1>>(one_in_each_byte);
  for (std::size_t i = 0; i < entities.size(); i += 2) on.world.set(entities[i], Octets<1>{{50}});
  on.add_on_gpu<Octets<1>>(one_in_each_byte);
  for (std::size_t i = 0; i < entities.size(); ++i) {
    ASSERT_EQ(on.world.get<Octets<1>>(entities[i]).at[0], i % 2 == 0 ? 51 : 12) << i;
  }
}

TEST(NarrowColumn, AResourceOfThreeBytesGoesThereAndBack) {
  DeviceWorld on;
  on.world.set_resource(Octets<3>{{1, 2, 3}});
  on.add_to_resource_on_gpu<Octets<3>>(one_in_each_byte);
  EXPECT_EQ(on.world.resource<Octets<3>>(), (Octets<3>{{2, 3, 4}}));
}

TEST(NarrowColumn, AFinalizerSeesTheDevicesValueOfOneRemovedRow) {
  DeviceWorld on;
  std::vector<Octets<3>> values{{{1, 2, 3}}, {{4, 5, 6}}, {{7, 8, 9}}};
  std::vector<Entity> entities(3);
  on.world.spawn_many(entities, values);
  Octets<3> seen;
  on.world.add_finalizer<Octets<3>>("watch", [&](const Changes& changes) {
    if (changes.removed<Octets<3>>()) seen = changes.removed_value<Octets<3>>(changes.entities()[0]);
  });
  on.add_on_gpu<Octets<3>>(one_in_each_byte);
  on.world.destroy(entities[1]);
  on.world.sync();
  EXPECT_EQ(seen, (Octets<3>{{5, 6, 7}}));
  EXPECT_EQ(on.world.get<Octets<3>>(entities[2]), (Octets<3>{{8, 9, 10}}));
}

}  // namespace throng::test
