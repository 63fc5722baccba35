#include "mirror/readback/download.hpp"

#include <cstring>

namespace throng::detail {
namespace {

constexpr std::uint32_t piece_bytes = 4 << 20;
constexpr std::uint32_t packet_words = 4096;
constexpr std::uint32_t download_stamp = 0x7A3C91E5;

}  // namespace

Download::Piece& Download::open_piece() {
  if (pieces_.empty() || pieces_.back().bytes >= piece_bytes) pieces_.push_back({.start = size_});
  return pieces_.back();
}

void Download::add(DeviceAddress from, std::uint64_t bytes) {
  // Blocks can be neighbours, and a copy cannot reach from one into the next.
  const auto continues = [this](const Copy& last, const Copy& next) {
    return last.from + last.size == next.from && last.to + last.size == next.to &&
           gpu_.allocator.block_of(next.from)->address != next.from;
  };
  for (std::uint64_t done = 0; done < bytes;) {
    Piece& piece = open_piece();
    const Copy copy{from + done, piece.bytes, std::min<std::uint64_t>(bytes - done, piece_bytes - piece.bytes)};
    if (from != 0 && piece.copies > 0 && continues(copies_.back(), copy)) {
      copies_.back().size += copy.size;
    } else if (from != 0) {
      copies_.push_back(copy);
      ++piece.copies;
    }
    piece.bytes += static_cast<std::uint32_t>(copy.size);
    size_ += copy.size;
    done += copy.size;
  }
}

std::span<DeviceAddress> Download::add_rows(std::uint32_t count, std::uint32_t row_bytes) {
  Piece& piece = open_piece();
  const std::uint32_t row_words = row_bytes / 4;
  const std::uint32_t capacity = std::clamp(packet_words / row_words, 1u, Gather::Packet::capacity);
  const auto has_room = [&](const Gather::Packet& last) {
    return last.row_words == row_words && last.rows < capacity &&
           last.first_word + last.rows * row_words == piece.bytes / 4;
  };
  if (piece.packets == 0 || !has_room(packets_[packet_count_ - 1])) {
    if (packet_count_ == packets_.size()) packets_.emplace_back();
    Gather::Packet& fresh = packets_[packet_count_++];
    fresh.first_word = piece.bytes / 4;
    fresh.row_words = row_words;
    fresh.rows = 0;
    ++piece.packets;
  }
  Gather::Packet& packet = packets_[packet_count_ - 1];
  const std::uint32_t taken = std::min(count, capacity - packet.rows);
  packet.rows += taken;
  piece.bytes += taken * row_bytes;
  size_ += taken * row_bytes;
  return {packet.addresses + packet.rows - taken, taken};
}

void Download::stage() {
  if (packet_count_ > 0) gather_.prepare();
  const Gather::Packet* packets = packets_.data();
  Copy* copies = copies_.data();
  for (Piece& piece : pieces_) {
    piece.memory = gpu_.allocator.allocate(MemoryKind::host, piece.end(), "readback staging");
    std::copy_n(packets, piece.packets, reinterpret_cast<Gather::Packet*>(piece.memory.data() + piece.packets_at()));
    std::memset(piece.memory.data() + piece.stamps_at(), 0, std::size_t{piece.stamps()} * 4);
    gpu_.allocator.flush(piece.memory.address() + piece.packets_at(), piece.end() - piece.packets_at());
    for (Copy& copy : std::span(copies, piece.copies)) copy.to += piece.memory.address();
    packets += piece.packets;
    copies += piece.copies;
  }
}

void Download::record() {
  if (size_ == 0) return;
  stage();
  Commands& commands = gpu_.commands;
  commands.declare_reading_everything();
  commands.copy(copies_);
  for (const Piece& piece : pieces_) {
    if (piece.packets == 0) continue;
    const DeviceAddress base = piece.memory.address();
    gather_.record({.packets = base + piece.packets_at(),
                    .answers = base,
                    .stamps = base + piece.stamps_at(),
                    .count = piece.packets,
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
  for (auto piece = std::ranges::upper_bound(pieces_, offset, {}, &Piece::start) - 1; bytes > 0; ++piece) {
    const std::uint64_t part = std::min(bytes, piece->start + piece->bytes - offset);
    std::memcpy(to, piece->memory.data() + (offset - piece->start), part);
    to += part;
    offset += part;
    bytes -= part;
  }
}

void Download::reserve_like(const Download& other) {
  pieces_.reserve(other.pieces_.capacity());
  copies_.reserve(other.copies_.capacity());
  packets_.reserve(other.packets_.capacity());
}

void Download::clear() noexcept {
  for (Piece& piece : pieces_) piece.memory.release_after(ticket_);
  pieces_.clear();
  copies_.clear();
  packet_count_ = size_ = ticket_ = 0;
}

void Download::abandon() noexcept {
  for (Piece& piece : pieces_) piece.memory.abandon();
  clear();
}

}  // namespace throng::detail
