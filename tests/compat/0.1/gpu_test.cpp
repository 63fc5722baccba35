#include <algorithm>
#include <array>
#include <vector>

#include <throng/gpu/buffer.hpp>
#include <throng/gpu/cache_options.hpp>
#include <throng/gpu/device_info.hpp>
#include <throng/gpu/pipeline.hpp>
#include <throng/gpu/statistics.hpp>
#include <throng/gpu/timer.hpp>
#include <throng/gpu/trace.hpp>
#include <throng/gpu/use.hpp>
#include <throng/mirror/transfer.hpp>
#include <throng/shader/compiler.hpp>
#include <throng/shader/glsl_file.hpp>

#include "compat.hpp"

namespace compat::gpu {
using namespace throng;

TEST(Gpu, DevicesAreListedAndChosen) {
  const Context gpu(options());
  const DeviceInfo& chosen = gpu.device();
  EXPECT_EQ(list_devices().at(chosen.index).name, chosen.name);
  EXPECT_NE(chosen.driver, "");
  EXPECT_EQ(chosen.missing, "");
  EXPECT_GT(chosen.memory_bytes, 0u);
  EXPECT_GE(chosen.max_group_size, 128u);
  EXPECT_GE(chosen.shared_memory_bytes, 16'384u);
  const std::array preferred{DeviceKind::discrete, DeviceKind::integrated, DeviceKind::other, DeviceKind::software};
  EXPECT_TRUE(std::ranges::is_sorted(preferred) && std::ranges::count(preferred, chosen.kind) == 1);
  EXPECT_FALSE(Context::try_create({.device = "no such device"}));
}

TEST(Gpu, AContextKeepsToItsOptions) {
  const ContextOptions usual = options();
  Context gpu({.device = usual.device,
               .memory_budget = 8 << 20,
               .frames_in_flight = 2,
               .batches_in_flight = 1,
               .staging_bytes = 1 << 20,
               .min_copy_bytes = 4,
               .min_gather_rows = 1,
               .cache = CacheOptions{.folder = "", .read_only = true},
               .validation = usual.validation,
               .debug_names = true,
               .log = usual.log,
               .executor = make_executor(0)});
  EXPECT_EQ(failure_of([&] { Buffer(gpu, {.size = 16 << 20}); }), ErrorCode::out_of_memory);
  Buffer buffer(gpu, {.size = 1024});
  upload(buffer, bytes_of(1.0f));
  const MemoryUse memory = gpu.memory();
  EXPECT_EQ(memory.budget_bytes, 8u << 20);
  EXPECT_GE(memory.used_bytes, 1024u);
  EXPECT_GE(memory.reserved_bytes, memory.used_bytes);
  EXPECT_LT(memory.staging_bytes, 1u << 30);

  EXPECT_TRUE(gpu.try_begin_frame());
  EXPECT_EQ(gpu.try_begin_frame().error().code(), ErrorCode::invalid_state);
  EXPECT_TRUE(gpu.try_end_frame());
  EXPECT_TRUE(gpu.try_wait());
}

TEST(Gpu, PipelinesWorkOnBuffersAndAreTimed) {
  Context gpu(options());
  Buffer source(gpu, BufferOptions{.name = "source", .size = 16, .memory = MemoryKind::host});
  Buffer words(gpu, {.size = 16, .memory = MemoryKind::device});
  const std::vector<std::uint32_t> spirv = spirv_of("scale.comp");
  const std::array constants{3u};
  const Pipeline scale(gpu, PipelineOptions{.name = "scale", .spirv = spirv, .constants = constants});
  const DeviceAddress address = words.address();
  const Use use = words.use(Access::write);
  EXPECT_EQ(use.access, Access::write);
  EXPECT_EQ(words.size(), 16u);
  EXPECT_GE(Dispatch::max_push_bytes, 128u);

  const std::filesystem::path file = fresh_folder() / "trace.json";
  Trace trace(gpu, file);
  Timer timer(gpu);
  gpu.set_pass_timing(true);
  const Statistics before = gpu.statistics();
  gpu.begin_frame();
  source.fill(2);
  words.copy_from(source);
  upload(words, bytes_of(5u), 4);
  timer.start();
  scale.dispatch(Dispatch{.groups = 3, .push = bytes_of(address), .uses = {&use, 1}, .label = "triple"});
  timer.stop();
  gpu.end_frame();
  const Statistics frame = gpu.statistics() - before;
  EXPECT_EQ(frame.frames, 1u);
  EXPECT_EQ(frame.bytes_uploaded, 4u);
  EXPECT_TRUE(frame.submissions > 0 && frame.dispatches > 0);
  EXPECT_TRUE(frame.copies <= gpu.statistics().copies && frame.barriers <= gpu.statistics().barriers);
  EXPECT_EQ(gpu.frame_statistics().dispatches, frame.dispatches);
  EXPECT_TRUE(frame - frame == Statistics{});

  gpu.wait();
  EXPECT_TRUE(timer.elapsed().has_value());
  const auto pass = std::ranges::find(gpu.pass_times(), "triple", &PassTime::label);
  ASSERT_NE(pass, gpu.pass_times().end());
  EXPECT_EQ(pass->count, 1u);
  EXPECT_LT(pass->seconds, 60);
  std::array<std::uint32_t, 3> last{};
  read_now(words, writable_bytes_of(last), 4);
  EXPECT_EQ(last, (std::array{15u, 6u, 2u}));
  trace.finish();
  EXPECT_NE(text_of(file).find("\"triple\""), std::string::npos);
}

TEST(Gpu, ShadersAreCompiledOnceAndWritten) {
  const std::filesystem::path folder = fresh_folder();
  const std::string text = "#version 460\nvoid main() {}\n";
  for (const unsigned compilations : {3u, 0u}) {
    ShaderCompiler compiler({.folder = folder});
    for (const ShaderStage stage : {ShaderStage::compute, ShaderStage::vertex, ShaderStage::fragment}) {
      EXPECT_EQ(compiler.compile(ShaderSource{.name = "empty", .text = text, .stage = stage}).at(0), 0x07230203u);
    }
    EXPECT_EQ(compiler.compilations(), compilations);
  }
  Context gpu(options());
  EXPECT_EQ(failure_of([&] { (void)shader_compiler(gpu).compile({.text = text + "?"}); }), ErrorCode::compile_failed);
  write_glsl(folder / "new" / "empty.glsl", text);
  EXPECT_TRUE(text_of(folder / "new" / "empty.glsl").ends_with(text));
}

}  // namespace compat::gpu
