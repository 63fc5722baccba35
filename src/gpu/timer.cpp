#include "throng/gpu/timer.hpp"

#include "core/bits.hpp"
#include "core/fail.hpp"
#include "gpu/gpu.hpp"

namespace throng {
namespace detail {

/// The private state of a `Timer`: a ring of timestamp queries, with a pair for each frame that can be in flight.
struct TimerState {
  struct Queries final : DeviceObject {
    Queries(Device& owner, std::uint32_t count) : device(owner) {
      const VkQueryPoolCreateInfo info{
          .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count};
      check(device.vkCreateQueryPool(device.handle, &info, nullptr, &pool), "make a timer");
    }
    ~Queries() override { device.vkDestroyQueryPool(device.handle, pool, nullptr); }

    Device& device;
    VkQueryPool pool = VK_NULL_HANDLE;
  };

  explicit TimerState(Context& owner)
      : context(share(owner)), gpu(gpu_of(owner)), object(gpu.objects), tickets(gpu.options.frames_in_flight + 1) {
    if (gpu.device.adapter.timestamp_bits == 0) {
      fail(ErrorCode::unsupported, "{} has no timestamps", gpu.device.adapter.info.name);
    }
    auto queries = std::make_unique<Queries>(gpu.device, static_cast<std::uint32_t>(2 * tickets.size()));
    pool = queries->pool;
    object.take(std::move(queries));
  }

  [[nodiscard]] std::uint32_t slot(std::uint64_t measurement) const {
    return static_cast<std::uint32_t>(measurement % tickets.size());
  }

  void write_timestamp(std::uint32_t query) {
    gpu.device.vkCmdWriteTimestamp(gpu.queue.open(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, query);
  }

  std::shared_ptr<Context> context;
  Gpu& gpu;
  DeviceObjects::Owner object;
  VkQueryPool pool = VK_NULL_HANDLE;
  std::vector<Ticket> tickets;  // A ring of measurements, with two queries each. Zero once read or overwritten.
  std::uint64_t stopped = 0;
  bool running = false;
  std::optional<std::chrono::duration<double>> newest;
};

}  // namespace detail

Timer::Timer(Context& context) : state_(std::make_unique<detail::TimerState>(context)) {}
Timer::Timer(Timer&&) noexcept = default;
Timer& Timer::operator=(Timer&&) noexcept = default;
Timer::~Timer() = default;

void Timer::start() {
  detail::TimerState& state = *state_;
  if (state.running) detail::fail(ErrorCode::invalid_state, "a timer was started twice; call stop first");
  const std::uint32_t slot = state.slot(state.stopped);
  state.gpu.commands.play_captured();
  state.gpu.device.vkCmdResetQueryPool(state.gpu.queue.open(), state.pool, 2 * slot, 2);
  state.gpu.commands.barrier();
  state.write_timestamp(2 * slot);
  state.tickets[slot] = 0;
  state.running = true;
}

void Timer::stop() {
  detail::TimerState& state = *state_;
  if (!state.running)
    detail::fail(ErrorCode::invalid_state, "a timer was stopped that is not running; call start first");
  const std::uint32_t slot = state.slot(state.stopped);
  state.gpu.commands.play_captured();
  state.write_timestamp(2 * slot + 1);
  state.tickets[slot] = state.gpu.queue.ticket();
  ++state.stopped;
  state.running = false;
}

std::optional<std::chrono::duration<double>> Timer::elapsed() {
  detail::TimerState& state = *state_;
  detail::Device& device = state.gpu.device;
  for (std::size_t age = state.tickets.size(); age > 0; --age) {
    const std::uint32_t slot = state.slot(state.stopped + state.tickets.size() - age);
    if (state.tickets[slot] == 0 || !state.gpu.queue.finished(state.tickets[slot])) continue;
    std::uint64_t stamps[2] = {};
    detail::check(device.vkGetQueryPoolResults(device.handle, state.pool, 2 * slot, 2, sizeof(stamps), stamps,
                                               sizeof(stamps[0]), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                  "read a timer");
    const std::uint64_t ticks = (stamps[1] - stamps[0]) & detail::low_bits(device.adapter.timestamp_bits);
    state.newest = std::chrono::duration<double>(static_cast<double>(ticks) * device.adapter.timestamp_seconds);
    state.tickets[slot] = 0;
  }
  return state.newest;
}

}  // namespace throng
