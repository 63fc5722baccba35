#include "mirror/page_upload.hpp"

namespace throng::detail {
namespace {

/// Counts the rows that rising stretches of words touch, each row once.
class RowCounter {
 public:
  explicit RowCounter(std::uint32_t row_words) : row_words_(row_words) {}

  void add(std::uint32_t first, std::uint32_t count) noexcept {
    const std::uint32_t end = first + count;
    if (end <= counted_words_) return;
    const std::uint32_t end_row = (end + row_words_ - 1) / row_words_;
    rows += end_row - std::max(first, counted_words_) / row_words_;
    counted_words_ = end_row * row_words_;
  }

  std::uint32_t rows = 0;

 private:
  std::uint32_t row_words_;
  std::uint32_t counted_words_ = 0;
};

/// Uploads the marked words in `[from, end)`, calling `sent(first, count)` for each stretch. Returns their number.
template <class Sent>
std::uint64_t upload_marked(Uploader& uploader, Page& page, std::uint32_t from, std::uint32_t end, Sent&& sent) {
  const WordBits& marks = page.dirty.bits();
  std::uint64_t words = 0;
  for (std::uint32_t at = marks.next_marked(from, end); at < end;) {
    const DeviceAddress to = page.device.address() + std::size_t{at} * 4;
    const std::byte* const source = page.data + std::size_t{at} * 4;
    const std::uint32_t window = marks.window(at) & Window::leading(end - at);
    std::uint32_t length = lowest_bit(~std::uint64_t{window});
    if (length == Window::words || uploader.goes_as_copy(std::uint64_t{length} * 4)) {
      length = marks.next_clean(at, end) - at;
      uploader.put(to, source, std::uint64_t{length} * 4);
      sent(at, length);
      words += length;
    } else {
      words += uploader.scatter(to, source, window);
      for_each_stretch(window, [&](std::uint32_t first, std::uint32_t count) { sent(at + first, count); });
      length = Window::words;
    }
    at = marks.next_marked(at + length, end);
  }
  return words;
}

}  // namespace

// Lists are packed on the calling thread, whose cache holds the rows that it has just written. Workers would take those
// lines away, and the next frame's writes would cost three times as much.
void PageUpload::send(std::span<Page* const> pages, Uploader& uploader) const {
  const bool short_copies = uploader.goes_as_copy(DirtyWords::longest_listed * 4);
  for (Page* page : pages) {
    if (!page->dirty) continue;
    if (short_copies || page->dirty.spilled() || !send_list(*page, uploader)) send_bits(*page, uploader);
  }
}

bool PageUpload::send_list(const Page& page, Uploader& uploader) const {
  // Writes that each lie in a row of their own cannot overlap. Rows that share a bit here merely go the longer way.
  constexpr std::uint32_t tracked_rows = 4096;
  std::uint64_t seen[tracked_rows / 64] = {};
  const auto writes = page.dirty.list();
  std::uint32_t words = 0;
  std::uint32_t windows = 0;
  for (const auto [first, count] : writes) {
    const std::uint32_t row = first / row_words_ % tracked_rows;
    if (first >= trailer_at_ || first % row_words_ + count > row_words_ || test_bit(seen, row)) return false;
    seen[row / 64] |= bit_of(row);
    words += count;
    windows += (count + Window::words - 1) / Window::words;
  }
  if (Uploader::room_bytes(words, windows) > uploader.largest_room()) return false;

  Uploader::Room room = uploader.take_room(words, windows);
  const DeviceAddress to = page.device.address();
  const std::byte* const from = page.data;
  for (const auto [first, count] : writes) {
    for (std::uint32_t done = 0; done < count; done += Window::words) {
      const std::size_t at = std::size_t{first + done} * 4;
      room.add(to + at, from + at, std::min(count - done, Window::words));
    }
  }
  statistics_.bytes_uploaded += std::uint64_t{words} * 4;
  statistics_.rows_uploaded += writes.size();
  return true;
}

void PageUpload::send_bits(Page& page, Uploader& uploader) const {
  RowCounter counter(row_words_);
  const auto count_rows = [&counter](std::uint32_t first, std::uint32_t count) { counter.add(first, count); };
  statistics_.bytes_uploaded += 4 * upload_marked(uploader, page, 0, trailer_at_, count_rows);
  statistics_.rows_uploaded += counter.rows;
  statistics_.bookkeeping_bytes += 4 * upload_marked(uploader, page, trailer_at_, end_, [](auto, auto) {});
}

}  // namespace throng::detail
