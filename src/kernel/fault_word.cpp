#include "kernel/fault_word.hpp"

#include <atomic>
#include <cstdint>
#include <utility>

#include "throng/core/bytes.hpp"
#include "throng/mirror/transfer.hpp"

#include "core/fail.hpp"
#include "gpu/buffer_state.hpp"

namespace throng::detail::kernel {

const Buffer& FaultWord::buffer(Context& context) {
  if (buffer_) return *buffer_;
  Buffer made(context, {.name = "kernel faults", .size = 4, .memory = MemoryKind::host});
  upload(made, bytes_of(std::uint32_t{0}));
  return buffer_.emplace(std::move(made));
}

/// The word is read while runs may be under way. It only ever leaves zero, so a stale value just puts the report off.
void FaultWord::report(std::span<const std::string> messages) {
  if (!buffer_) return;
  const BufferState& memory = detail::state_of(*buffer_);
  memory.gpu.allocator.invalidate(buffer_->address(), 4);
  const std::uint32_t number =
      std::atomic_ref(*reinterpret_cast<std::uint32_t*>(memory.allocation.data())).load(std::memory_order_relaxed);
  if (number == 0 || number > messages.size()) return;
  upload(*buffer_, bytes_of(std::uint32_t{0}));
  fail(ErrorCode::out_of_range, "in an earlier run on the GPU {}; run it on the CPU to find the row",
       messages[number - 1]);
}

}  // namespace throng::detail::kernel
