#include "kernel/device/uploaded_words.hpp"

#include <algorithm>

#include "throng/mirror/transfer.hpp"

#include "core/bits.hpp"

namespace throng::detail::kernel {

void make_room(std::optional<Buffer>& buffer, Context& context, const char* name, std::uint64_t bytes) {
  if (buffer && buffer->size() >= bytes) return;
  const std::uint64_t size = round_up(std::max(buffer ? bytes + bytes / 2 : bytes, std::uint64_t{1}), 256);
  buffer = Buffer(context, {.name = name, .size = size});
}

void UploadedWords::publish(Context& context) {
  if (!buffer_ || buffer_->size() < next_.size() * 4) {
    make_room(buffer_, context, name_, next_.size() * 4);
    sent_.clear();
  }
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(next_, sent_).in1 - next_.begin());
  std::size_t end = next_.size();
  while (end > first && end <= sent_.size() && next_[end - 1] == sent_[end - 1]) --end;
  // An upload that fails may have sent a part.
  sent_.resize(first);
  if (end > first) upload(*buffer_, std::as_bytes(std::span(next_).subspan(first, end - first)), first * 4);
  sent_.swap(next_);
}

}  // namespace throng::detail::kernel
