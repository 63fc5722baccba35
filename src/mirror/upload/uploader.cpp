#include "mirror/upload/uploader.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t packing_task_bytes = 64 << 10;
constexpr std::size_t parallel_packing_bytes = 1 << 20;

}  // namespace

Uploader::Uploader(Gpu& gpu, ScatterShader& scatter) : gpu_(gpu), scatter_(scatter), thresholds_(gpu), ring_(gpu) {
  rewind();
}

void Uploader::begin(std::span<const Use> uses) {
  gpu_.commands.declare(uses);
  uses_ = uses;
  copies_.clear();
  packings_.clear();
  front_ = recorded_front_;
  back_ = recorded_back_;
  if (ring_.chunk_is_idle()) rewind();
}

void Uploader::put(DeviceAddress to, const void* from, std::uint64_t bytes) {
  const auto* source = static_cast<const std::byte*>(from);
  if (goes_as_copy(bytes)) {
    copy(to, source, bytes);
  } else {
    scatter_stretch(to, source, bytes / 4);
  }
}

void Uploader::put_together(DeviceAddress to, const void* from, std::uint64_t bytes) {
  if (back_ - front_ < staged_bytes(bytes)) next_chunk();
  put(to, from, bytes);
}

std::uint64_t Uploader::staged_bytes(std::uint64_t bytes) const noexcept {
  return goes_as_copy(bytes) ? bytes : bytes + divide_up<std::uint64_t>(bytes / 4, Window::words) * sizeof(Window);
}

std::uint32_t Uploader::scatter(DeviceAddress to, const void* from, std::uint32_t mask) {
  const std::uint32_t words = count_bits(mask);
  const Reservation staged = reserve(words, 1);
  *staged.windows = {.address = to, .packed = staged.packed, .mask = mask};
  std::byte* packed = staged.chunk + std::size_t{staged.packed} * 4;
  for_each_stretch(mask, [&](std::uint32_t first, std::uint32_t count) {
    copy_words(packed, static_cast<const std::byte*>(from) + first * 4, count * 4);
    packed += count * 4;
  });
  return words;
}

void Uploader::scatter_stretch(DeviceAddress to, const std::byte* from, std::uint64_t words) {
  for (std::uint64_t done = 0; done < words; done += Window::words) {
    const auto part = static_cast<std::uint32_t>(std::min<std::uint64_t>(words - done, Window::words));
    reserve(part, 1).add(to + done * 4, from + done * 4, part);
  }
}

void Uploader::copy(DeviceAddress to, const std::byte* from, std::uint64_t bytes) {
  while (bytes > 0) {
    if (front_ == back_) next_chunk();
    const auto part = static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, back_ - front_));
    copies_.push_back({.from = ring_.chunk().address() + front_, .to = to, .size = part});
    for (std::size_t done = 0; done < part; done += packing_task_bytes) {
      packings_.push_back({chunk_ + front_ + done, from + done, std::min(packing_task_bytes, part - done)});
    }
    front_ += part;
    to += part;
    from += part;
    bytes -= part;
  }
}

void Uploader::pack() {
  const auto count = static_cast<std::uint32_t>(packings_.size());
  if (count > 1 && front_ - recorded_front_ >= parallel_packing_bytes) {
    gpu_.options.executor->run(count, [this](std::uint32_t i) {
      platform::copy_past_cache(packings_[i].to, packings_[i].from, packings_[i].bytes);
    });
  } else {
    for (const Packing& packing : packings_) std::memcpy(packing.to, packing.from, packing.bytes);
  }
}

void Uploader::record() {
  if (front_ == recorded_front_) return;
  pack();
  const DeviceAddress chunk = ring_.chunk().address();
  gpu_.allocator.flush(chunk + recorded_front_, front_ - recorded_front_);
  if (back_ != recorded_back_) gpu_.allocator.flush(chunk + back_, recorded_back_ - back_);
  gpu_.commands.copy(copies_);
  scatter_.record({.windows = chunk + back_,
                   .packed = chunk,
                   .count = (recorded_back_ - back_) / std::uint32_t{sizeof(Window)},
                   .direction = ScatterShader::Direction::scatter});
  ring_.note_use();
  recorded_front_ = front_;
  recorded_back_ = back_;
  copies_.clear();
  packings_.clear();
}

void Uploader::next_chunk() {
  record();
  ring_.advance();
  rewind();
  gpu_.commands.resume(uses_);
}

void Uploader::rewind() noexcept {
  chunk_ = ring_.chunk().data();
  front_ = recorded_front_ = 0;
  back_ = recorded_back_ = static_cast<std::uint32_t>(ring_.chunk().size());
}

}  // namespace throng::detail
