#pragma once

#include <array>
#include <cstddef>
#include <cstring>

// Inline copies of a few 32-bit words, for rows and fields so short that a call of `memmove` would cost more than the
// copy.
namespace throng::detail {

template <std::size_t Size>
inline std::array<std::byte, Size> load_chunk(const std::byte* from) noexcept {
  std::array<std::byte, Size> chunk;
  std::memcpy(chunk.data(), from, Size);
  return chunk;
}

/// Copies `Size` bytes from each end of a range of up to twice that. Both are loaded before either is stored.
template <std::size_t Size>
inline void copy_ends(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
  // Compilers keep 16 bytes in a register, and would take more through the stack.
  if constexpr (Size == 32) {
    const auto a = load_chunk<16>(from);
    const auto b = load_chunk<16>(from + 16);
    const auto c = load_chunk<16>(from + bytes - 32);
    const auto d = load_chunk<16>(from + bytes - 16);
    std::memcpy(to, &a, 16);
    std::memcpy(to + 16, &b, 16);
    std::memcpy(to + bytes - 32, &c, 16);
    std::memcpy(to + bytes - 16, &d, 16);
  } else {
    const auto head = load_chunk<Size>(from);
    const auto tail = load_chunk<Size>(from + bytes - Size);
    std::memcpy(to, &head, Size);
    std::memcpy(to + bytes - Size, &tail, Size);
  }
}

constexpr std::size_t short_copy_bytes = 64;

/// `memmove` for 1 to 16 whole words, with no call.
inline void copy_few_words(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
  if (bytes >= 32) {
    copy_ends<32>(to, from, bytes);
  } else if (bytes >= 16) {
    copy_ends<16>(to, from, bytes);
  } else if (bytes >= 8) {
    copy_ends<8>(to, from, bytes);
  } else {
    copy_ends<4>(to, from, 4);
  }
}

/// `memmove` for one or more whole words.
inline void copy_words(std::byte* to, const std::byte* from, std::size_t bytes) noexcept {
  if (bytes <= short_copy_bytes) {
    copy_few_words(to, from, bytes);
  } else {
    std::memmove(to, from, bytes);
  }
}

}  // namespace throng::detail
