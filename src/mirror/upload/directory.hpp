#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/memory/sparse_array.hpp"
#include "mirror/upload/uploader.hpp"

namespace throng::detail {

/// A mirror's page table on the device, from which shaders find each page's address; mirror.glsl reads it. It has a
/// root that never moves, leaves of page addresses that exist only where pages have been, and the list of resident
/// pages. Changes reach the device with the mirror's next flush.
class Directory {
 public:
  static constexpr std::uint32_t leaf_pages = 2048;
  static constexpr std::uint32_t max_pages = 1024 * leaf_pages;
  static constexpr std::uint32_t owner_words = 4;
  /// Given to `set_owner_word`, selects the root's layout stamp rather than one of its `owner` words.
  static constexpr std::uint32_t stamp_word = owner_words;

  /// The root is made no shorter than `row_bytes`, since shaders load from it in place of a row that is not there.
  Directory(Gpu& gpu, Resource& resource, std::string_view owner, std::uint32_t row_bytes);

  [[nodiscard]] DeviceAddress address() const noexcept { return root_.address(); }
  [[nodiscard]] std::uint64_t device_bytes() const noexcept;

  /// Makes room for one more page, after which `set_page` cannot fail for it.
  void reserve(std::uint32_t page, std::size_t resident_pages);
  /// A zero address removes the page. `position` is its place in the list of resident pages.
  void set_page(std::uint32_t page, DeviceAddress address, std::size_t position) noexcept;
  void set_owner_word(std::uint32_t word, std::uint32_t value) noexcept {
    set_header(word == stamp_word ? 1 : 4 + word, value);
  }

  void upload(Uploader& uploader, std::span<const std::uint32_t> resident);
  void clear_changes() noexcept;

 private:
  struct Entry {
    DeviceAddress address = 0;
    bool changed = false;
  };

  void set_header(std::uint32_t word, std::uint32_t value) noexcept {
    header_[word] = value;
    changed_header_ |= 1u << word;
  }
  Allocation zeroed(std::uint64_t bytes);

  std::shared_ptr<Context> context_;  // So an attached mirror keeps its device alive.
  Gpu& gpu_;
  Resource& resource_;
  std::string_view owner_;
  Allocation root_;
  Allocation list_;
  std::vector<Allocation> leaves_;
  std::array<std::uint32_t, 4 + owner_words> header_{};
  SparseArray<Entry> entries_;

  std::uint32_t changed_header_ = 0;
  std::vector<std::uint32_t> changed_pages_;
  std::vector<std::uint32_t> new_leaves_;
  std::size_t list_changed_from_ = SIZE_MAX;
};

}  // namespace throng::detail
