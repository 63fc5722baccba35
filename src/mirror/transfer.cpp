#include "throng/mirror/transfer.hpp"

#include "core/fail.hpp"
#include "gpu/buffer_state.hpp"
#include "mirror/transfers.hpp"

namespace throng {
namespace {

void check_buffer_range(const detail::BufferState& buffer, std::uint64_t offset, std::uint64_t size) {
  if (offset % 4 != 0 || size % 4 != 0) {
    detail::fail(ErrorCode::invalid_argument, "{}: {} bytes at byte {} are not whole words", buffer.name, size, offset);
  }
  if (offset > buffer.size || size > buffer.size - offset) {
    detail::fail(ErrorCode::out_of_range, "{}: {} bytes at byte {} end past its {}", buffer.name, size, offset,
                 buffer.size);
  }
  buffer.gpu.queue.throw_if_lost();
}

}  // namespace

void upload(Buffer& buffer, std::span<const std::byte> bytes, std::uint64_t offset) {
  detail::BufferState& state = detail::state_of(buffer);
  check_buffer_range(state, offset, bytes.size());
  if (bytes.empty()) return;
  detail::Gpu& gpu = state.gpu;
  detail::TraceSpan span(gpu.tracer, detail::TraceKind::transfer, "upload");
  span.set_bytes(bytes.size());
  if (state.resource.on_host) {
    gpu.commands.wait(state.resource.ticket);
    // A flush covers whole granules, so the host must first see what the device wrote beside these bytes.
    gpu.allocator.invalidate(buffer.address() + offset, bytes.size());
    std::memcpy(state.allocation.data() + offset, bytes.data(), bytes.size());
    gpu.allocator.flush(buffer.address() + offset, bytes.size());
    return;
  }
  detail::Uploader& uploader = detail::Transfers::of(gpu).uploader;
  const Use uses[] = {buffer.use(Access::write)};
  uploader.begin(uses);
  uploader.put(buffer.address() + offset, bytes.data(), bytes.size());
  uploader.finish();
  gpu.statistics.bytes_uploaded += bytes.size();
}

void read_now(const Buffer& buffer, std::span<std::byte> target, std::uint64_t offset) {
  detail::BufferState& state = detail::state_of(buffer);
  check_buffer_range(state, offset, target.size());
  if (target.empty()) return;
  if (state.resource.on_host) {
    state.gpu.wait_for_values(state.resource.ticket);
    state.gpu.allocator.invalidate(buffer.address() + offset, target.size());
    std::memcpy(target.data(), state.allocation.data() + offset, target.size());
    return;
  }
  detail::Transfers& transfers = detail::Transfers::of(state.gpu);
  detail::Download& download = transfers.start_download();
  download.add(buffer.address() + offset, target.size());
  transfers.finish_download(state.name);
  download.read(0, target.data(), target.size());
  download.clear();
}

}  // namespace throng
