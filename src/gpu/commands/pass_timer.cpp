#include "gpu/commands/pass_timer.hpp"

#include <algorithm>
#include <cstring>

#include "core/bits.hpp"
#include "core/fail.hpp"

namespace throng::detail {

PassTimer::PassTimer(Device& device, Queue& queue, Allocator& allocator, const Statistics& statistics, Tracer& tracer)
    : device_(device), queue_(queue), allocator_(allocator), statistics_(statistics), tracer_(tracer) {
  if (device.adapter.timestamp_bits == 0) {
    fail(ErrorCode::unsupported, "cannot time passes: {} has no timestamps", device.adapter.info.name);
  }
  passes_.resize(capacity);
  summing_.reserve(max_names + 1);
  published_.reserve(max_names + 1);
  timestamps_ = allocator.allocate(MemoryKind::host, 2 * capacity * sizeof(std::uint64_t), "timing passes");
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2 * capacity};
  check(device.vkCreateQueryPool(device.handle, &info, nullptr, &pool_), "time passes");
  device.name(VK_OBJECT_TYPE_QUERY_POOL, pool_, "Throng pass times");
}

PassTimer::~PassTimer() { device_.vkDestroyQueryPool(device_.handle, pool_, nullptr); }

void PassTimer::begin(std::string_view name, std::uint64_t bytes) noexcept {
  if (ended_ % reset_together == 0) {
    if (ended_ + reset_together > collected_ + capacity) return;
    device_.vkCmdResetQueryPool(queue_.open(), pool_, 2 * slot(ended_), 2 * reset_together);
  }
  passes_[slot(ended_)] = {.name = keep_name(name), .bytes = bytes, .frame = statistics_.frames};
  write_timestamp(2 * slot(ended_));
  open_ = true;
}

void PassTimer::end() noexcept {
  if (std::exchange(open_, false)) write_timestamp(2 * slot(ended_++) + 1);
}

bool PassTimer::resolve() noexcept {
  if (resolved_ == ended_) return false;
  const Allocator::Block& block = *allocator_.block_of(timestamps_.address());
  const TraceClock::time_point now = TraceClock::now();
  while (resolved_ < ended_) {
    const std::uint32_t first = slot(resolved_);
    const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(ended_ - resolved_, capacity - first));
    device_.vkCmdCopyQueryPoolResults(queue_.open(), pool_, 2 * first, 2 * count, block.buffer,
                                      timestamps_.address() - block.address + 2 * first * sizeof(std::uint64_t),
                                      sizeof(std::uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    for (Pass& pass : std::span(passes_).subspan(first, count)) {
      pass.ticket = queue_.ticket();
      pass.sent = now;
    }
    resolved_ += count;
  }
  return true;
}

void PassTimer::collect() noexcept {
  std::uint64_t last = collected_;
  while (last < resolved_ && queue_.finished(passes_[slot(last)].ticket)) ++last;
  if (last > collected_) {
    if (!attempt([this] { allocator_.invalidate(timestamps_.address(), timestamps_.size()); })) return;
    read_until(last);
  }
  for (; collected_ < last; ++collected_) {
    const Pass& pass = passes_[slot(collected_)];
    add_to_frame(pass);
    const TraceClock::time_point begin = std::max<TraceClock::time_point>(device_epoch_ + pass.begin, last_end_);
    last_end_ = std::max<TraceClock::time_point>(device_epoch_ + pass.end, begin);
    if (tracer_.is_on()) tracer_.report({TraceKind::pass, pass.name, begin, last_end_, pass.bytes});
  }
  start_frame(collected_ < ended_ ? passes_[slot(collected_)].frame : statistics_.frames);
}

std::string_view PassTimer::keep_name(std::string_view name) noexcept {
  auto found = names_.find(name);
  if (found == names_.end() && names_.size() < max_names) (void)attempt([&] { found = names_.emplace(name).first; });
  return found != names_.end() ? std::string_view(*found) : "other";
}

void PassTimer::write_timestamp(std::uint32_t query) noexcept {
  // Both ends wait for all before them, so passes that overlap on the device are not counted twice.
  device_.vkCmdWriteTimestamp(queue_.open(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, query);
}

std::chrono::nanoseconds PassTimer::read_timestamp(std::uint32_t query) noexcept {
  std::uint64_t timestamp = 0;
  std::memcpy(&timestamp, timestamps_.data() + query * sizeof(timestamp), sizeof(timestamp));
  // The counter wraps, so only steps are used. A step of more than half its range is one backwards, and is ignored.
  const std::uint64_t mask = low_bits(device_.adapter.timestamp_bits);
  const std::uint64_t step = (timestamp - last_timestamp_.value_or(timestamp)) & mask;
  if (step <= mask / 2) ticks_ += step;
  last_timestamp_ = timestamp;
  const std::chrono::duration<double> time(static_cast<double>(ticks_) * device_.adapter.timestamp_seconds);
  return std::chrono::round<std::chrono::nanoseconds>(time);
}

void PassTimer::read_until(std::uint64_t last) noexcept {
  // Ties the device's clock to the CPU's without a Vulkan extension. No pass began before it was submitted, or ends
  // after now, and the epoch moves only as far as those two facts demand. That finds it to within the shortest delay of
  // a submission, and follows drift.
  for (std::uint64_t index = collected_; index < last; ++index) {
    Pass& pass = passes_[slot(index)];
    pass.begin = read_timestamp(2 * slot(index));
    pass.end = read_timestamp(2 * slot(index) + 1);
    device_epoch_ = std::max<TraceClock::time_point>(device_epoch_, pass.sent - pass.begin);
  }
  device_epoch_ = std::min<TraceClock::time_point>(device_epoch_, TraceClock::now() - passes_[slot(last - 1)].end);
}

void PassTimer::add_to_frame(const Pass& pass) noexcept {
  start_frame(pass.frame);
  auto sum = std::ranges::find(summing_, pass.name, &PassTime::label);
  if (sum == summing_.end()) sum = summing_.insert(sum, {.label = pass.name});
  ++sum->count;
  sum->seconds += std::chrono::duration<double>(pass.end - pass.begin).count();
}

void PassTimer::start_frame(std::uint64_t frame) noexcept {
  if (frame == frame_) return;
  if (frame > frame_ + 1) summing_.clear();  // The newest finished frame had no passes.
  published_.swap(summing_);
  summing_.clear();
  frame_ = frame;
}

}  // namespace throng::detail
