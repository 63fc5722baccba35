#pragma once

#include <cstddef>
#include <cstring>

namespace throng::detail {

/// Copies `Size` bytes from each end of a range of up to twice that. Both are loaded before either is stored.
template <std::size_t Size>
inline void copy_ends(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
  struct Chunk {
    std::byte bytes[Size];
  } head, tail;
  std::memcpy(&head, from, Size);
  std::memcpy(&tail, from + bytes - Size, Size);
  std::memcpy(to, &head, Size);
  std::memcpy(to + bytes - Size, &tail, Size);
}

/// `memmove` for one or more whole words, with no call for the sizes that fields have.
inline void copy_words(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
  if (bytes > 64) {
    std::memmove(to, from, bytes);
  } else if (bytes >= 32) {
    copy_ends<32>(to, from, bytes);
  } else if (bytes >= 16) {
    copy_ends<16>(to, from, bytes);
  } else if (bytes >= 8) {
    copy_ends<8>(to, from, bytes);
  } else {
    copy_ends<4>(to, from, 4);
  }
}

}  // namespace throng::detail
