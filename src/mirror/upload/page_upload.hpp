#pragma once

#include <span>

#include "mirror/pages/page.hpp"
#include "mirror/upload/uploader.hpp"

namespace throng::detail {

/// Hands the marked words of a mirror's pages to the uploader, each word once, and counts them.
class PageUpload {
 public:
  /// `trailer_at` and `end` are in words.
  PageUpload(Statistics& statistics, std::uint32_t row_words, std::uint32_t trailer_at, std::uint32_t end)
      : statistics_(statistics), row_words_(row_words), trailer_at_(trailer_at), end_(end) {}

  /// Every word that was marked stays marked.
  void send(std::span<Page* const> pages, Uploader& uploader) const;

 private:
  void send_stretch(const Page& page, DirtyWords::Write write, Uploader& uploader) const;
  /// False if the list needs bits to sort it out.
  bool send_list(const Page& page, Uploader& uploader) const;
  void send_bits(Page& page, Uploader& uploader) const;

  Statistics& statistics_;
  std::uint32_t row_words_;
  std::uint32_t trailer_at_;
  std::uint32_t end_;
};

}  // namespace throng::detail
