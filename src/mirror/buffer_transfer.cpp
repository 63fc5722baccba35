#include <cstring>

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

detail::Allocation allocate_upload_scratch(const detail::BufferState& buffer, std::uint64_t size) {
  try {
    return buffer.gpu.allocator.allocate(MemoryKind::device, size, buffer.name);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    return buffer.gpu.allocator.allocate(MemoryKind::host, size, buffer.name);
  }
}

/// An upload this large passes through staging in parts, any of which can fail. So that a failure leaves the buffer as
/// it was, the parts are collected in scratch memory, and copied to the buffer by one command.
void upload_through_scratch(detail::BufferState& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  detail::Gpu& gpu = buffer.gpu;
  const detail::Allocation scratch = allocate_upload_scratch(buffer, bytes.size());
  detail::Resource gathered{.owner = &gpu};
  if (scratch.data() != nullptr) {
    std::memcpy(scratch.data(), bytes.data(), bytes.size());
    gpu.allocator.flush(scratch.address(), bytes.size());
  } else {
    detail::Uploader& uploader = detail::Transfers::of(gpu).uploader;
    const Use filling[] = {{&gathered, Access::write}};
    uploader.begin(filling);
    uploader.put(scratch.address(), bytes.data(), bytes.size());
    uploader.finish();
  }
  const Use uses[] = {{&gathered, Access::read}, {&buffer.resource, Access::write}};
  const detail::Copy whole[] = {{scratch.address(), buffer.allocation.address() + offset, bytes.size()}};
  gpu.commands.declare(uses);
  gpu.commands.copy(whole);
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
    gpu.allocator.write(buffer.address() + offset, bytes);
    return;
  }
  gpu.pace();
  detail::Uploader& uploader = detail::Transfers::of(gpu).uploader;
  const Use target = buffer.use(Access::write);
  if (uploader.fits_one_chunk(bytes.size())) {
    uploader.begin({&target, 1});
    uploader.put_together(buffer.address() + offset, bytes.data(), bytes.size());
    uploader.finish();
  } else {
    upload_through_scratch(state, offset, bytes);
  }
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
