#pragma once

#include <vector>

#include "throng/core/schema.hpp"

#include "core/bits.hpp"
#include "mirror/readback/gather.hpp"

namespace throng::detail {

/// The whole words that hold a range of bytes.
[[nodiscard]] constexpr ByteRange words_around(ByteRange range) noexcept {
  const std::uint32_t first = range.offset / 4 * 4;
  return {first, round_up(range.offset + range.size, 4) - first};
}

/// Copies device memory to the host; every read of a mirror or of a device buffer goes through one. Add ranges and rows
/// of whole words, `record` the commands, wait for `ticket`, check `arrived`, and `read`. The data comes back as one
/// stream of bytes, in the order in which it was added.
///
/// An address of zero keeps its place in the stream, and reads nothing. A download can be cleared and used again
/// without allocating.
class Download {
 public:
  Download(Gpu& gpu, Gather& gather) : gpu_(gpu), gather_(gather) {}

  /// Adds a range that is read by a copy command. It is merged with the range before it if it continues that one.
  void add(DeviceAddress from, std::uint64_t bytes);
  /// Adds up to `count` rows, and at least one, that are read by the gather shader. The caller writes their addresses
  /// to the result, and calls again for the rest.
  std::span<DeviceAddress> add_rows(std::uint32_t count, std::uint32_t row_bytes);

  /// Records the commands, which see every earlier one. If it fails, it has recorded nothing.
  void record();
  [[nodiscard]] Ticket ticket() const noexcept { return ticket_; }

  /// Once the ticket has finished: whether the device really wrote it all. A lost device can report work as finished
  /// that it never did, so each part of the work ends by writing a known value, its stamp.
  [[nodiscard]] bool arrived() noexcept;
  /// Copies from the stream, once it has arrived.
  void read(std::uint64_t offset, void* target, std::uint64_t bytes) const noexcept;

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  void reserve_like(const Download& other);
  void clear() noexcept;
  /// Clears, and keeps the staging memory out of use for good: the device may yet write to it.
  void abandon() noexcept;

 private:
  /// About 4 MiB of the stream, with an allocation of its own. That holds the bytes, then the gather's packets, then
  /// the stamps.
  struct Piece {
    std::uint64_t start = 0;  // In the stream.
    std::uint32_t bytes = 0;
    std::uint32_t packets = 0;
    std::uint32_t copies = 0;
    Allocation memory;

    [[nodiscard]] std::uint64_t packets_at() const noexcept {
      return round_up<std::uint64_t>(bytes, Allocator::granule);
    }
    [[nodiscard]] std::uint64_t stamps_at() const noexcept { return packets_at() + packets * sizeof(Gather::Packet); }
    [[nodiscard]] std::uint32_t stamps() const noexcept { return packets + (copies > 0 ? 1 : 0); }
    [[nodiscard]] std::uint64_t end() const noexcept { return stamps_at() + std::uint64_t{stamps()} * 4; }
  };

  Piece& open_piece();
  void stage();

  Gpu& gpu_;
  Gather& gather_;
  std::vector<Piece> pieces_;
  std::vector<Copy> copies_;  // Until they are staged, their targets are offsets in their pieces.
  std::vector<Gather::Packet> packets_;
  std::size_t packet_count_ = 0;  // The rest are kept so that they need not be made again.
  std::uint64_t size_ = 0;
  Ticket ticket_ = 0;
};

}  // namespace throng::detail
