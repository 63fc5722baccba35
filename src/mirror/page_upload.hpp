#pragma once

#include <vector>

#include "mirror/page.hpp"
#include "mirror/uploader.hpp"

namespace throng::detail {

/// Hands the marked words of a mirror's pages to the uploader, each word once, and counts them.
class PageUpload {
 public:
  /// `trailer_at` and `end` are in words.
  PageUpload(Gpu& gpu, std::uint32_t row_words, std::uint32_t trailer_at, std::uint32_t end)
      : gpu_(gpu), row_words_(row_words), trailer_at_(trailer_at), end_(end) {}

  /// Every word that was marked stays marked.
  void send(std::span<Page* const> pages, Uploader& uploader);

 private:
  /// A page whose marks are still a list, and the staging for them.
  struct List {
    Page* page;
    Uploader::Room room;
  };

  void pack_lists();
  /// Packs the page's list, or spills it if it needs bits to sort it out.
  void pack(Page& page, Uploader::Room room) const noexcept;
  void send_bits(Page& page, Uploader& uploader) const;

  Gpu& gpu_;
  std::uint32_t row_words_;
  std::uint32_t trailer_at_;
  std::uint32_t end_;
  std::vector<List> lists_;
};

}  // namespace throng::detail
