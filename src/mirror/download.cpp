#include "mirror/download.hpp"

#include <cstring>

#include "core/containers.hpp"

namespace throng::detail {
namespace {

constexpr std::uint64_t piece_bytes = 8 << 20;
constexpr std::uint32_t download_stamp = 0x7A3C91E5;

}  // namespace

Download::Download(Gpu& gpu, Shuttle& shuttle) : gpu_(gpu), shuttle_(shuttle), thresholds_(gpu) {}

/// Blocks can be neighbours, and a copy cannot reach from one into the next.
bool Download::joinable(DeviceAddress seam) const noexcept { return gpu_.allocator.block_of(seam)->address != seam; }

/// Calls `visit(piece, offset in it, source, bytes, goes as a copy)`, with stretches cut where pieces end.
template <class Visit>
void Download::for_each_part(Visit&& visit) {
  const std::uint64_t copy_from = stretches_.size() < thresholds_.gather_from_rows ? 0 : thresholds_.copy_from_bytes;
  std::uint64_t at = 0;
  for (auto [from, bytes] : stretches_) {
    const bool as_copy = bytes >= copy_from;
    do {
      const auto offset = static_cast<std::uint32_t>(at % piece_bytes);
      const auto part = static_cast<std::uint32_t>(std::min(bytes, piece_bytes - offset));
      visit(pieces_[at / piece_bytes], offset, from, part, as_copy);
      at += part;
      from += part;
      bytes -= part;
    } while (bytes > 0);
  }
}

void Download::plan() {
  pieces_.resize(divide_up(size_, piece_bytes));
  for_each_part([](Piece& piece, std::uint32_t offset, DeviceAddress /*from*/, std::uint32_t bytes, bool as_copy) {
    piece.bytes = offset + bytes;
    if (as_copy) {
      ++piece.copies;
    } else {
      piece.windows += divide_up(bytes, Window::words * 4);
    }
  });
  for (Piece& piece : pieces_) piece.memory = gpu_.allocator.allocate(Memory::host, piece.end(), "readback staging");

  Window* next = nullptr;
  for_each_part([&](Piece& piece, std::uint32_t offset, DeviceAddress from, std::uint32_t bytes, bool as_copy) {
    if (offset == 0) next = reinterpret_cast<Window*>(piece.memory.data() + piece.windows_at());
    if (as_copy) {
      copies_.push_back({.from = from, .to = piece.memory.address() + offset, .size = bytes});
      return;
    }
    for (std::uint32_t done = 0; done < bytes; done += Window::words * 4) {
      *next++ = {.address = from + done, .packed = (offset + done) / 4, .mask = Window::leading((bytes - done) / 4)};
    }
  });
  for (const Piece& piece : pieces_) {
    std::memset(piece.memory.data() + piece.stamps_at(), 0, std::size_t{piece.stamps()} * 4);
    gpu_.allocator.flush(piece.memory.address() + piece.windows_at(), piece.end() - piece.windows_at());
  }
}

void Download::record() {
  if (size_ == 0) return;
  plan();
  Commands& commands = gpu_.commands;
  commands.declare_reading_everything();
  commands.copy(copies_);
  for (const Piece& piece : pieces_) {
    const DeviceAddress base = piece.memory.address();
    shuttle_.record({.windows = base + piece.windows_at(),
                     .packed = base,
                     .stamps = base + piece.stamps_at(),
                     .count = piece.windows,
                     .direction = Shuttle::Direction::gather,
                     .stamp = download_stamp});
  }
  if (!copies_.empty()) commands.barrier();
  for (const Piece& piece : pieces_) {
    if (piece.copies > 0) commands.fill(piece.memory.address() + piece.end() - 4, 4, download_stamp);
  }
  commands.barrier_to_host();
  ticket_ = gpu_.queue.ticket();
  gpu_.statistics.bytes_read_back += size_;
}

bool Download::arrived() noexcept {
  try {
    return std::ranges::all_of(pieces_, [this](const Piece& piece) {
      gpu_.allocator.invalidate(piece.memory.address(), piece.end());
      const std::span stamps(reinterpret_cast<const std::uint32_t*>(piece.memory.data() + piece.stamps_at()),
                             piece.stamps());
      return std::ranges::count(stamps, download_stamp) == piece.stamps();
    });
  } catch (const std::exception&) {
    return false;
  }
}

void Download::read(std::uint64_t offset, void* target, std::uint64_t bytes) const noexcept {
  auto* to = static_cast<std::byte*>(target);
  while (bytes > 0) {
    const std::uint64_t part = std::min(bytes, piece_bytes - offset % piece_bytes);
    std::memcpy(to, pieces_[offset / piece_bytes].memory.data() + offset % piece_bytes, part);
    to += part;
    offset += part;
    bytes -= part;
  }
}

void Download::reserve(std::size_t stretches) {
  stretches_.reserve(stretches);
  copies_.reserve(stretches);
  pieces_.reserve(4);
}

void Download::clear() noexcept {
  stretches_.clear();
  copies_.clear();
  for (Piece& piece : pieces_) piece.memory.release_after(ticket_);
  pieces_.clear();
  end_ = size_ = ticket_ = 0;
}

void Download::abandon() noexcept {
  for (Piece& piece : pieces_) piece.memory.abandon();
  clear();
}

}  // namespace throng::detail
