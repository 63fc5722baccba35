#include <oneapi/tbb/global_control.h>

#include "interop/application.hpp"
#include "interop/coins.hpp"

namespace throng::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

class Adoption : public ::testing::Test {
 protected:
  ::testing::AssertionResult is_refused(const VulkanDevice& device, ErrorCode code,
                                        std::initializer_list<std::string_view> words) {
    return fails([&] { Context({.adopt = &device}); }, code, words);
  }

  /// Uploads, a pass, readback and waits, in frames and outside.
  static void work(Context& gpu) {
    Purse purse(gpu);
    auto doubling = purse.db.compute(purse.coins, "row.value *= 2u;");
    for (int frame = 0; frame < 3; ++frame) {
      gpu.begin_frame();
      doubling.run();
      gpu.end_frame();
    }
    purse.coins.pull();
    EXPECT_EQ(purse.coins.get(purse.rows[99]).value, 800);
  }

  Application app;
};

}  // namespace

TEST_F(Adoption, WorksOnTheDeviceAndNeitherIdlesNorDestroysIt) {
  {
    Context gpu(app.options());
    work(gpu);
    EXPECT_EQ(vulkan_handles(gpu).device, app.device.handles.device);
  }
  EXPECT_THAT(app.driver.commands, HasSubstr("D")) << "calls go through the application's entry";
  EXPECT_THAT(app.driver.functions, Not(Contains(HasSubstr("WaitIdle"))));
  EXPECT_FALSE(app.driver.device_destroyed);
}

TEST_F(Adoption, HoldsTheQueuesLockForEveryQueueCall) {
  bool locked = false;
  std::uint64_t locks = 0;
  app.device.with_queue = [&](FunctionRef<void()> call) {
    locked = true;
    call();
    locked = false;
    ++locks;
  };
  app.driver.on_submit = [&] { EXPECT_TRUE(locked); };
  Context gpu(app.options());
  work(gpu);
  EXPECT_EQ(locks, 4) << "three frames and a pull";
  EXPECT_THAT(app.driver.functions, Contains(::testing::StartsWith("vkQueue")).Times(1));
}

TEST_F(Adoption, NamesWhatTheDeviceWasMadeWithout) {
  VulkanDevice device = app.device;
  device.features.vulkan12.timelineSemaphore = device.features.vulkan12.scalarBlockLayout = VK_FALSE;
  EXPECT_TRUE(is_refused(device, ErrorCode::unsupported, {"without timelineSemaphore, scalarBlockLayout;"}));

  device = app.device;
  device.features.vulkan10.shaderFloat64 = VK_FALSE;
  Context gpu({.adopt = &device, .cache = app.options().cache});
  Database db(gpu);
  EXPECT_TRUE(fails([&] { (void)db.compute(db.table<double>("sums"), "row.value += 1.0;"); }, ErrorCode::unsupported,
                    {"shaderFloat64"}));
}

TEST_F(Adoption, OneCallAddsTheFeaturesAndNamesThoseThatAreMissing) {
  VulkanFeatures features{.vulkan10 = {.wideLines = VK_TRUE}};
  EXPECT_EQ(add_vulkan_features(app.device.handles, features).missing, "");
  EXPECT_TRUE(features.vulkan12.bufferDeviceAddress && features.vulkan12.timelineSemaphore &&
              features.vulkan12.scalarBlockLayout);
  EXPECT_TRUE(features.vulkan10.wideLines) << "the application's own";
  EXPECT_FALSE(features.vulkan10.robustBufferAccess);

  app.driver.no_scalar_layout = true;
  EXPECT_EQ(add_vulkan_features(app.device.handles, features).missing, "scalarBlockLayout");
  EXPECT_TRUE(is_refused(app.device, ErrorCode::unsupported, {"lacks scalarBlockLayout"}));
}

TEST_F(Adoption, RefusesWhatCannotWork) {
  const auto invalid = ErrorCode::invalid_argument;
  const auto changed = [this](FunctionRef<void(VulkanDevice&)> change) {
    VulkanDevice device = app.device;
    change(device);
    return device;
  };
  EXPECT_TRUE(is_refused({}, invalid, {"instance is null"}));
  EXPECT_TRUE(is_refused(changed([](auto& d) { d.handles.get_instance_proc_addr = nullptr; }), invalid, {"proc_addr"}));
  EXPECT_TRUE(is_refused(changed([](auto& d) { d.handles.physical_device = nullptr; }), invalid, {"physical_device"}));
  EXPECT_TRUE(is_refused(changed([](auto& d) { d.handles.device = nullptr; }), invalid, {"device is null"}));
  EXPECT_TRUE(is_refused(changed([](auto& d) { d.queue = nullptr; }), invalid, {"queue is null"}));
  EXPECT_TRUE(is_refused(changed([](auto& d) { d.handles.queue_family = 99; }), invalid, {"family 99"}));
  EXPECT_TRUE(fails([&] { Context({.adopt = &app.device, .validation = true}); }, invalid, {"validation"}));
  app.driver.calls_until_failure = 0;
  EXPECT_TRUE(is_refused(app.device, ErrorCode::out_of_memory, {}));
  EXPECT_FALSE(app.driver.device_destroyed);
}

TEST_F(Adoption, NamesObjectsAndPasses) {
  Context gpu(app.options());
  const Pipeline idle(
      gpu, {.name = "idle", .spirv = shader_compiler(gpu).compile({.text = "#version 460\nvoid main() {}"})});
  Buffer buffer(gpu, {.size = 4});
  idle.dispatch({.groups = 1});
  idle.dispatch({.groups = 1, .label = std::string_view("steering").substr(0, 5)});
  (void)vulkan_commands(gpu, {}, "shadows");
  buffer.fill(0);
  (void)vulkan_commands(gpu, {}, std::string(126, 'x') + "é and more");
  gpu.wait();
  EXPECT_EQ(app.driver.labels, "idle()steer()shadows()fill()" + std::string(126, 'x') + "()");
  EXPECT_THAT(app.driver.names,
              ::testing::IsSupersetOf({"idle", "Throng device memory", "Throng timeline", "Throng commands"}));
}

TEST(MadeDevice, HasTheExtensionsThatWereAskedForAndNoOthers) {
  const char* const surface[] = {VK_KHR_SURFACE_EXTENSION_NAME};
  const char* const swapchain[] = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  const auto with = make_vulkan_device(for_tests(), {.instance_extensions = surface, .device_extensions = swapchain});
  EXPECT_NE(vkGetInstanceProcAddr(with->handles.instance, "vkDestroySurfaceKHR"), nullptr);
  EXPECT_NE(vkGetDeviceProcAddr(with->handles.device, "vkCreateSwapchainKHR"), nullptr);
  const auto without = make_vulkan_device(for_tests());
  EXPECT_EQ(vkGetInstanceProcAddr(without->handles.instance, "vkDestroySurfaceKHR"), nullptr);
  EXPECT_TRUE(
      fails([&] { (void)make_vulkan_device({.adopt = without.get()}); }, ErrorCode::invalid_argument, {"adopt"}));
}

TEST(MadeDevice, IsOneThatSuitsTheProgram) {
  VkPhysicalDevice accepted = VK_NULL_HANDLE;
  const auto only_the_first = [&](const VulkanHandles& handles) {
    if (accepted == VK_NULL_HANDLE) accepted = handles.physical_device;
    return accepted == handles.physical_device;
  };
  const auto made = make_vulkan_device(for_tests(), {.suits = only_the_first});
  EXPECT_EQ(made->handles.physical_device, accepted);

  const VulkanNeeds impossible{.suits = [](const VulkanHandles&) { return false; }, .purpose = "make tea"};
  const std::string name = shared_context().device().name;
  EXPECT_TRUE(fails([&] { (void)make_vulkan_device({}, impossible); }, ErrorCode::unsupported,
                    {"no usable device can make tea"}));
  EXPECT_TRUE(fails([&] { (void)make_vulkan_device({.device = name}, impossible); }, ErrorCode::unsupported,
                    {"device '" + name + "' cannot make tea"}));
}

TEST(DebugNames, AreOffUnlessAskedFor) {
  for (const bool asked : {false, true}) {
    FaultDriver driver;
    ContextOptions options = driver.options({.debug_names = asked});
    options.validation = false;
    Context gpu(options);
    Buffer(gpu, {.size = 4}).fill(0);
    EXPECT_EQ(driver.labels, asked ? "fill()" : "");
  }
}

// Some loaders hand out the extension's functions even when it is off, and calling those is undefined.
TEST(DebugNames, AreOffWhereTheAdoptedInstanceLacksTheExtension) {
  FaultDriver driver;
  ContextOptions options = driver.options();
  options.validation = false;
  Context owner(options);
  VulkanDevice device{.handles = vulkan_handles(owner)};
  add_vulkan_features(device.handles, device.features);
  vkGetDeviceQueue(device.handles.device, device.handles.queue_family, 0, &device.queue);
  Context gpu({.adopt = &device});
  Buffer(gpu, {.size = 4}).fill(0);
  EXPECT_EQ(driver.commands, "F");
  EXPECT_EQ(driver.labels, "");
}

TEST(TheirThreads, PackLargeUploads) {
  struct InOrder final : Executor {
    void run(std::uint32_t count, FunctionRef<void(std::uint32_t)> task) override {
      for (std::uint32_t i = 0; i < count; ++i, ++tasks) task(i);
    }
    int tasks = 0;
  };
  const auto executor = std::make_shared<InOrder>();
  Context gpu(for_tests({.min_copy_bytes = 4096, .executor = executor}));
  Database db(gpu);
  auto& coins = db.table<Coin>("coins");
  const std::vector<Coin> values(1 << 20, Coin{7});
  const RowRun run = coins.add_run_bytes(std::as_bytes(std::span(values)));
  Coin last;
  coins.read_bytes_now(coins.row_at(run, run.count - 1), 0, writable_bytes_of(last));
  EXPECT_EQ(last.value, 7);
  EXPECT_GT(executor->tasks, 1);
}

TEST(TheirThreads, AnEnginesLimitOnOneTbbIsKeptInSilence) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
  ::testing::internal::CaptureStderr();
  for (const std::uint32_t workers : {1u, 2u, 1000u}) {
    std::uint32_t sum = 0;
    make_executor(workers)->run(100, [&](std::uint32_t i) { sum += i; });
    EXPECT_EQ(sum, 4950);
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace throng::test
