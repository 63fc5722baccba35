#pragma once

#include <vector>

#include "mirror/page.hpp"
#include "mirror/uploader.hpp"

namespace throng::detail {

/// Hands the marked words of a mirror's pages to the uploader, each word once, and counts them.
class PageUpload {
 public:
  /// `trailer_at` and `end` are in words.
  PageUpload(std::uint32_t row_words, std::uint32_t trailer_at, std::uint32_t end);

  /// Leaves the marks as they are.
  void send(std::span<Page* const> pages, Uploader& uploader, Statistics& statistics);

 private:
  bool one_write_a_row(std::span<const DirtyWords::Write> writes) noexcept;
  static void send_list(const Page& page, Uploader& uploader, Statistics& statistics);
  void send_bits(Page& page, Uploader& uploader, Statistics& statistics) const;

  std::uint32_t row_words_;
  std::uint32_t trailer_at_;
  std::uint32_t end_;
  std::vector<std::uint64_t> seen_rows_;  // Scratch for one page; clear between pages.
};

}  // namespace throng::detail
