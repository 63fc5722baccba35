#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "throng/gpu/buffer.hpp"

namespace throng::detail {

/// Makes a scratch buffer hold at least `bytes`. What it held may be lost.
void make_room(std::optional<Buffer>& buffer, Context& context, const char* name, std::uint64_t bytes);
/// The same for a buffer that keeps what it held, and has zeros after that.
void extend_with_zeros(std::optional<Buffer>& buffer, Context& context, const char* name, std::uint64_t bytes);

/// A device buffer of words that the CPU rebuilds whole now and then, such as a list of addresses. It remembers the
/// last version, and uploads only the stretch that differs.
class UploadedWords {
 public:
  explicit UploadedWords(const char* name) noexcept : name_(name) {}

  /// Starts the next version, which is returned empty to be filled.
  std::vector<std::uint32_t>& draft() noexcept {
    next_.clear();
    return next_;
  }
  void add(DeviceAddress address) {
    next_.insert(next_.end(), {static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(address >> 32)});
  }
  void add_word(std::uint32_t word) { next_.push_back(word); }
  /// Keeps the address from changing while there are no more words than this.
  void reserve(Context& context, std::size_t words);
  /// Uploads it, in program order. The address may change.
  void publish(Context& context);

  [[nodiscard]] DeviceAddress address() const noexcept { return buffer_->address(); }
  [[nodiscard]] Use use() const noexcept { return buffer_->use(Access::read); }

 private:
  const char* name_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> sent_;
  std::optional<Buffer> buffer_;
};

}  // namespace throng::detail
