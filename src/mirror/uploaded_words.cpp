#include "mirror/uploaded_words.hpp"

#include <algorithm>

#include "throng/mirror/transfer.hpp"

#include "core/bits.hpp"

namespace throng::detail {

void make_room(std::optional<Buffer>& buffer, Context& context, const char* name, std::uint64_t bytes) {
  if (buffer && buffer->size() >= bytes) return;
  const std::uint64_t size = round_up(std::max(buffer ? bytes + bytes / 2 : bytes, std::uint64_t{1}), 256);
  buffer = Buffer(context, {.name = name, .size = size});
}

void extend_with_zeros(std::optional<Buffer>& buffer, Context& context, const char* name, std::uint64_t bytes) {
  if (buffer && buffer->size() >= bytes) return;
  std::optional<Buffer> larger;
  make_room(larger, context, name, buffer ? bytes + bytes / 4 : bytes);
  larger->fill(0);
  if (buffer) larger->copy_from(*buffer);
  buffer = std::move(larger);
}

void UploadedWords::reserve(Context& context, std::size_t words) {
  if (buffer_ && buffer_->size() >= words * 4) return;
  make_room(buffer_, context, name_, words * 4);
  sent_.clear();
}

void UploadedWords::publish(Context& context) {
  reserve(context, next_.size());
  const auto first = static_cast<std::size_t>(std::ranges::mismatch(next_, sent_).in1 - next_.begin());
  std::size_t end = next_.size();
  while (end > first && end <= sent_.size() && next_[end - 1] == sent_[end - 1]) --end;
  // An upload that fails may have sent a part.
  sent_.resize(first);
  if (end > first) upload(*buffer_, std::as_bytes(std::span(next_).subspan(first, end - first)), first * 4);
  sent_.swap(next_);
}

}  // namespace throng::detail
