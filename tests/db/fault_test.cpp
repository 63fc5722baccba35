#include <gmock/gmock.h>

#include "db/fixture.hpp"
#include "support/fault_driver.hpp"
#include "support/heap.hpp"
#include "support/lasting_device.hpp"

namespace throng::test {
namespace {

/// One light, on a device that runs only what it is told to.
class Faults : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  Faults() {
    gpu.wait();
    driver.hold = true;
    gpu.begin_frame();
  }

  /// Ends the frame with the radius at `value` and a request for it, and begins the next.
  Request frame_with(float value) {
    lights.patch(row, &Light::radius, value);
    const Request request = reader.request(lights, row, &Light::radius, &radius);
    gpu.end_frame();
    gpu.begin_frame();
    return request;
  }

  void idle_frame() {
    gpu.end_frame();
    gpu.begin_frame();
  }

  FaultDriver driver;
  Context gpu{driver.options({.min_gather_rows = GetParam()})};
  Database db{gpu};
  Table<Light>& lights = db.table<Light>("lights");
  Row row = lights.add({});
  float radius = -1;
  Reader reader{gpu};
};

INSTANTIATE_TEST_SUITE_P(, Faults, ::testing::Values(0, 100),
                         [](const auto& path) { return path.param == 0 ? "Gather" : "Copy"; });

/// Uses every kind of allocation. A step that fails must say why and change nothing, so it is simply tried again.
class Workload {
 public:
  void run(const ContextOptions& options, FunctionRef<void(FunctionRef<void()>)> under_fault) {
    std::optional<Context> gpu;
    std::optional<Database> db;
    Table<Light>* lights = nullptr;
    std::optional<Compute<>> age;
    const auto step = [&](FunctionRef<void()> call) {
      const std::uint32_t size = lights != nullptr ? lights->size() : 0;
      const Result<> result = detail::attempt([&] { under_fault(call); });
      if (result) return;
      EXPECT_EQ(result.error().code(), ErrorCode::out_of_memory) << result.error().what();
      EXPECT_EQ(lights != nullptr ? lights->size() : 0, size);
      call();
    };
    step([&] { gpu.emplace(options); });
    step([&] { db.emplace(*gpu); });
    step([&] { lights = &db->table<Light>("lights", {.page_rows = 64}); });
    if (with_compute) step([&] { age.emplace(db->compute(*lights, "row.age += 1;")); });
    step([&] { gpu->begin_frame(); });
    step([&] { lights->add(values_, rows_); });
    step([&] { lights->add_run(values_); });
    step([&] { lights->insert_at(1'000'000, {}); });
    if (with_compute) step([&] { age->run(); });
    step([&] { lights->patch(rows_[1], &Light::radius, 9); });
    step([&] { lights->remove(rows_[2]); });
    Reader reader(*gpu);
    Request request;
    step([&] { request = reader.request(*lights, rows_, answers_); });
    step([&] { gpu->end_frame(); });
    step([&] { gpu->wait(); });
    step([&] { gpu->begin_frame(); });
    step([&] { lights->pull(); });

    const Light expected{.radius = 9, .age = with_compute ? 1.0f : 0.0f};
    const bool stalled = reader.status(request, 1) == RequestStatus::stalled;
    EXPECT_EQ(answers_[1], stalled ? Light{} : expected);
    EXPECT_EQ(lights->size(), 400);
    EXPECT_EQ(lights->get(rows_[1]), expected);
    EXPECT_EQ(lights->read_now(rows_[1]), expected);
    EXPECT_EQ(lights->read_now(lights->row_at(399)), (Light{.radius = 4, .age = expected.age}));
  }

  bool with_compute = true;

 private:
  std::vector<Light> values_{200, {.radius = 4}};
  std::vector<Row> rows_{200};
  std::vector<Light> answers_{200};
};

}  // namespace

TEST_P(Faults, HeldBatchesArriveInOrderAndLaterRequestsAreRefused) {
  // The fixture's wait counts only if the device had not yet finished.
  const std::uint64_t waits = gpu.statistics().waits;
  Request requests[6];
  for (int i = 0; i < 6; ++i) {
    requests[i] = frame_with(static_cast<float>(i));
    EXPECT_EQ(reader.status(requests[i]), i < 4 ? RequestStatus::pending : RequestStatus::stalled);
  }
  EXPECT_EQ(radius, -1);
  EXPECT_EQ(gpu.statistics().bytes_read_back, 4 * 4) << "nothing queues up";
  driver.release(1);
  idle_frame();
  EXPECT_EQ(radius, 0);
  EXPECT_EQ(reader.status(requests[1]), RequestStatus::pending);
  driver.release();
  idle_frame();
  EXPECT_EQ(radius, 3);
  EXPECT_EQ(reader.status(requests[1]), RequestStatus::delivered);
  EXPECT_EQ(gpu.statistics().requests_stalled, 2);
  EXPECT_EQ(gpu.statistics().waits, waits);
}

TEST_P(Faults, ABatchThatWasNeverWrittenStallsAndItsMemoryIsNotReused) {
  frame_with(1);
  driver.release();
  idle_frame();
  idle_frame();
  const std::uint64_t staging = gpu.memory().staging_bytes;
  driver.skip_next_submission = true;
  const Request failed = frame_with(2);
  driver.release();
  idle_frame();
  EXPECT_EQ(reader.status(failed), RequestStatus::stalled);
  EXPECT_EQ(radius, 1);
  frame_with(3);
  driver.release();
  idle_frame();
  EXPECT_EQ(radius, 3);
  EXPECT_GT(gpu.memory().staging_bytes, staging);

  driver.skip_next_submission = true;
  EXPECT_TRUE(fails([&] { (void)lights.read_now(row); }, ErrorCode::device_lost, {"table 'lights'"}));
}

TEST_P(Faults, DeviceLossStallsRequestsAndLeavesTheCpuCopyWorking) {
  auto age = db.compute(lights, "row.age += 1;");
  age.run();
  const Request sent = frame_with(5);
  const Request unsent = reader.request(lights, row, &Light::radius, &radius);
  driver.lost = true;
  EXPECT_TRUE(fails([&] { gpu.end_frame(); }, ErrorCode::device_lost, {"device was lost"}));
  EXPECT_TRUE(fails([&] { gpu.begin_frame(); }, ErrorCode::device_lost));
  EXPECT_EQ(reader.status(sent), RequestStatus::stalled);
  EXPECT_EQ(reader.status(unsent), RequestStatus::stalled);
  EXPECT_EQ(radius, -1);
  EXPECT_EQ(age.try_run().error().code(), ErrorCode::device_lost);
  EXPECT_EQ(gpu.try_wait().error().code(), ErrorCode::device_lost);
  EXPECT_TRUE(fails([&] { lights.pull(); }, ErrorCode::device_lost));
  EXPECT_TRUE(fails([&] { (void)lights.read_now(row); }, ErrorCode::device_lost));
  EXPECT_EQ(lights.get(row), Light{.radius = 5});
  const Row late = lights.insert_at(100'000, {.radius = 6});
  EXPECT_EQ(lights.get(late).radius, 6);
  lights.remove(late);
}

TEST_P(Faults, WithNoMemoryLeftAddsFailRequestsStallAndUploadsGoOn) {
  driver.no_memory = true;
  Result<Row> added = row;
  while ((added = lights.try_add({.radius = 2}))) row = added.value();
  EXPECT_EQ(added.error().code(), ErrorCode::out_of_memory);
  EXPECT_THAT(added.error().what(), ::testing::HasSubstr("table 'lights' needs"));
  EXPECT_EQ(lights.size(), row.index + 1);
  std::vector<Light> all(lights.size());
  const Request request = reader.request_all(lights, all);
  idle_frame();
  EXPECT_EQ(reader.status(request), RequestStatus::stalled);
  driver.no_memory = false;
  EXPECT_EQ(lights.read_now(row).radius, 2);
}

TEST_P(Faults, AFlushAndItsReadbackAreFenced) {
  driver.commands.clear();
  frame_with(1);
  EXPECT_EQ(driver.commands, GetParam() == 0 ? "BDBDH" : "BDBCBFH");
}

TEST_P(Faults, ANewPageIsZeroedBeforeItsRowsGoUp) {
  frame_with(1);
  driver.commands.clear();
  lights.insert_at(lights.page_rows(), {});
  gpu.end_frame();
  EXPECT_EQ(driver.commands, "FBD");
}

TEST(CheckedMode, ReadsItsRecordAfterABarrierToTheHostEvenIfThePassWritesNoTable) {
  FaultDriver driver;
  Context gpu(driver.options());
  Database db(gpu, {.checked = true});
  auto& lights = db.table<Light>("lights");
  lights.add({});
  auto look = db.compute(reads(lights), "");
  look.run();
  driver.commands.clear();
  look.run();
  EXPECT_THAT(driver.commands, ::testing::EndsWith("DH"));
}

TEST(Exhaustion, OfTheDriverAtEveryCallInTurnLosesNothing) {
  const LastingDevice device;
  int calls = 0;
  for (bool reached = true; reached && !HasFailure(); ++calls) {
    SCOPED_TRACE(calls);
    FaultDriver driver(device.entry());
    driver.hold = driver.non_coherent = true;
    std::optional<int> countdown = calls;
    Workload().run(driver.options({.staging_bytes = 16 << 10}), [&](FunctionRef<void()> call) {
      driver.calls_until_failure = countdown;
      const Result<> result = detail::attempt(call);
      countdown = std::exchange(driver.calls_until_failure, std::nullopt);
      result.value();
    });
    reached = !countdown;
  }
  EXPECT_GT(calls, 25);
}

TEST(Exhaustion, OfTheHeapAtEveryAllocationInTurnLosesNothing) {
  // Validation is left to the test above: it would make each of these many contexts slow to start.
  const LastingDevice device;
  ContextOptions options = for_tests({.staging_bytes = 16 << 10, .vulkan_entry = device.entry()});
  options.validation = false;
  std::uint64_t allocations = 0;
  for (bool reached = true; reached && !HasFailure(); ++allocations) {
    SCOPED_TRACE(allocations);
    std::uint64_t left = allocations;
    std::uint64_t made = 0;
    reached = false;
    Workload workload;
    workload.with_compute = false;
    workload.run(options, [&](FunctionRef<void()> call) {
      if (std::exchange(reached, true)) return call();
      reached = fail_allocation(left, call, &made);
      left -= made;
    });
  }
  EXPECT_GT(allocations, 50);
}

TEST(Features, ATableOfDoublesNamesWhatTheDeviceLacks) {
  FaultDriver driver;
  driver.no_doubles = true;
  Context gpu(driver.options());
  Database db(gpu);
  auto& doubles = db.table<double>("doubles");
  EXPECT_EQ(doubles.read_now(doubles.add(0.1)), 0.1);
  EXPECT_TRUE(fails([&] { (void)db.compute(doubles, "row.value *= 2;"); }, ErrorCode::unsupported, {"shaderFloat64"}));
}

}  // namespace throng::test
