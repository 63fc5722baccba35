#include "mirror/upload/uploader.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t packing_task_bytes = 64 << 10;
constexpr std::size_t parallel_packing_bytes = 1 << 20;

}  // namespace

Uploader::Uploader(Gpu& gpu, ScatterShader& scatter, ByteScatter& byte_scatter)
    : gpu_(gpu), scatter_(scatter), byte_scatter_(byte_scatter), thresholds_(gpu), ring_(gpu) {
  rewind();
}

void Uploader::begin(std::span<const Use> uses) {
  gpu_.commands.declare(uses);
  gpu_.commands.forbid_repeating();
  uses_ = uses;
  copies_.clear();
  packings_.clear();
  fragments_.clear();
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

void Uploader::put_bytes(DeviceAddress to, const std::byte* from, std::uint32_t bytes) {
  const std::uint32_t head = std::min(bytes, static_cast<std::uint32_t>(round_up(to, 4) - to));
  const std::uint32_t tail = (bytes - head) % 4;
  if (head != 0) fragments_.push_back({to, from, head});
  if (head + tail != bytes) put(to + head, from + head, bytes - head - tail);
  if (tail != 0) fragments_.push_back({to + bytes - tail, from + bytes - tail, tail});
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

void Uploader::record(Staged staged) {
  if (front_ == recorded_front_) return;
  pack();
  const DeviceAddress chunk = ring_.chunk().address();
  gpu_.allocator.flush(chunk + recorded_front_, front_ - recorded_front_);
  if (back_ != recorded_back_) gpu_.allocator.flush(chunk + back_, recorded_back_ - back_);
  gpu_.commands.copy(copies_);
  const std::uint32_t count = (recorded_back_ - back_) / std::uint32_t{sizeof(Window)};
  if (staged == Staged::windows) {
    scatter_.record(
        {.windows = chunk + back_, .packed = chunk, .count = count, .direction = ScatterShader::Direction::scatter});
  } else {
    byte_scatter_.record({.runs = chunk + back_, .packed = chunk, .count = count});
  }
  ring_.note_use();
  recorded_front_ = front_;
  recorded_back_ = back_;
  copies_.clear();
  packings_.clear();
}

/// Each takes the room of one word and one window.
void Uploader::record_fragments() {
  static_assert(sizeof(ByteScatter::Run) == sizeof(Window));
  for (std::span<const Fragment> left = fragments_; !left.empty();) {
    if (back_ - front_ < reservation_bytes(1, 1)) next_chunk();
    const auto count = static_cast<std::uint32_t>(std::min(left.size(), (back_ - front_) / reservation_bytes(1, 1)));
    const Reservation staged = reserve(count, count);
    auto* const runs = reinterpret_cast<ByteScatter::Run*>(staged.windows);
    for (std::uint32_t i = 0; i < count; ++i) {
      runs[i] = {.address = left[i].to, .packed = (staged.packed + i) * 4, .bytes = left[i].bytes};
      std::memcpy(staged.chunk + std::size_t{staged.packed + i} * 4, left[i].from, left[i].bytes);
    }
    record(Staged::byte_runs);
    left = left.subspan(count);
  }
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
