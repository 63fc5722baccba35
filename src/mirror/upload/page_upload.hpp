#pragma once

#include <span>

#include "mirror/pages/page.hpp"
#include "mirror/upload/uploader.hpp"

namespace throng::detail {

/// Turns the marks of a mirror's pages into calls of the `Uploader`, so that each marked word is sent once, and counts
/// what was sent in the statistics.
class PageUpload {
 public:
  /// The sizes are in words for `send`, and in bytes for `send_bytewise`.
  PageUpload(Statistics& statistics, std::uint32_t row_words, std::uint32_t trailer_at, std::uint32_t end)
      : statistics_(statistics), row_words_(row_words), trailer_at_(trailer_at), end_(end) {}

  /// Leaves the marks set, so that a flush that fails can be repeated.
  void send(std::span<Page* const> pages, Uploader& uploader) const;
  /// The same for pages whose marks are bytes.
  void send_bytewise(std::span<Page* const> pages, Uploader& uploader) const;

 private:
  void send_stretch(const Page& page, DirtyWords::Write write, Uploader& uploader) const;
  /// False, with nothing sent, if the listed writes may overlap or do not suit this path. `send_bits` then takes the
  /// page.
  bool send_list(const Page& page, Uploader& uploader) const;
  void send_bits(Page& page, Uploader& uploader) const;

  Statistics& statistics_;
  std::uint32_t row_words_;
  std::uint32_t trailer_at_;
  std::uint32_t end_;
};

}  // namespace throng::detail
