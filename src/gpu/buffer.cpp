#include "throng/gpu/buffer.hpp"

#include "core/fail.hpp"
#include "gpu/buffer_state.hpp"

namespace throng {

detail::BufferState& detail::state_of(const Buffer& buffer) noexcept { return *buffer.state_; }

Buffer::Buffer(Context& context, const BufferOptions& options) {
  detail::Gpu& gpu = detail::gpu_of(context);
  const std::string name = fmt::format("buffer '{}'", options.name);
  if (options.size == 0 || options.size % 4 != 0) {
    detail::fail(ErrorCode::invalid_argument, "{}: its size, {}, must be a positive multiple of 4", name, options.size);
  }
  state_ = std::make_unique<detail::BufferState>(
      detail::BufferState{.context = detail::share(context),
                          .gpu = gpu,
                          .name = name,
                          .size = options.size,
                          .allocation = gpu.allocator.allocate(options.memory, options.size, name),
                          .resource = {.owner = &gpu, .on_host = options.memory == MemoryKind::host}});
}

Buffer::Buffer(Buffer&&) noexcept = default;
Buffer& Buffer::operator=(Buffer&&) noexcept = default;
Buffer::~Buffer() = default;

std::uint64_t Buffer::size() const noexcept { return state_->size; }
DeviceAddress Buffer::address() const noexcept { return state_->allocation.address(); }
Use Buffer::use(Access access) const noexcept { return {&state_->resource, access}; }

void Buffer::fill(std::uint32_t word) {
  const Use uses[] = {use(Access::write)};
  state_->gpu.prepare(uses, state_->name);
  state_->gpu.commands.declare(uses);
  state_->gpu.commands.fill(address(), size(), word);
}

void Buffer::copy_from(const Buffer& source) {
  if (source.size() > size()) {
    detail::fail(ErrorCode::out_of_range, "{} has {} bytes, too few for the {} of {}", state_->name, size(),
                 source.size(), source.state_->name);
  }
  if (&source == this) return;
  const Use uses[] = {source.use(Access::read), use(Access::write)};
  const detail::Copy copies[] = {{.from = source.address(), .to = address(), .size = source.size()}};
  state_->gpu.prepare(uses, state_->name);
  state_->gpu.commands.declare(uses);
  state_->gpu.commands.copy(copies);
}

}  // namespace throng
