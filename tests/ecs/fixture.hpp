#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>

#include "throng/ecs/world.hpp"

#include "support/errors.hpp"

namespace throng {

inline void PrintTo(Entity entity, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << entity.index << ':' << entity.generation;
}

}  // namespace throng

namespace throng::test {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct A {
  int value = 0;
};
THRONG_FIELDS(A, value);

struct B {
  int value = 0;
};
THRONG_FIELDS(B, value);

struct Sum {
  int value = 0;
};
THRONG_FIELDS(Sum, value);

struct Parent {
  Entity target;
};
THRONG_FIELDS(Parent, target);

struct Ally {
  int trust = 0;
  Entity target;
};
THRONG_FIELDS(Ally, trust, target);

struct Frozen {};
THRONG_COMPONENT(Frozen);

struct Moving {};
THRONG_COMPONENT(Moving);

/// Long enough to be on the heap, where the sanitizers see a missed destructor or a stale copy.
struct Name {
  static Name of(std::uint64_t number) { return {std::to_string(number) + " is a name of some length"}; }
  void save(SnapshotWriter& writer) const { writer.write_text(text); }
  static Name load(SnapshotReader& reader) { return {reader.read_text()}; }

  std::string text;
};
THRONG_COMPONENT(Name);

/// Move-only and over-aligned. The count of its `life` says how many are alive.
struct alignas(128) Token {
  std::shared_ptr<int> life;
  std::unique_ptr<int> only_moves;
};
THRONG_COMPONENT(Token);

/// Starts threads for each run, which ThreadSanitizer understands, and takes tasks last first.
class PlainThreads final : public Executor {
 public:
  explicit PlainThreads(int workers) : workers_(workers) {}

  void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
    std::atomic<std::int64_t> left = count;
    const auto work = [&] {
      for (std::int64_t next = 0; (next = left.fetch_sub(1, std::memory_order_relaxed)) > 0;) task(next - 1);
    };
    std::vector<std::jthread> threads(workers_);
    for (std::jthread& thread : threads) thread = std::jthread(work);
    work();
  }

 private:
  int workers_;
};

inline World world_with(int workers) {
  return World({.executor = workers == 0 ? make_executor(0) : std::make_shared<PlainThreads>(workers)});
}

template <class Range>
std::vector<Entity> listed(const Range& range) {
  return {range.begin(), range.end()};
}

}  // namespace throng::test
