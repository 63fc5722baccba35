#include "mirror/upload/page_upload.hpp"

#include <algorithm>
#include <array>

#include "core/platform.hpp"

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

/// Prefetches the list of writes of the page two ahead, and the `Page` of the one four ahead.
void look_ahead(std::span<Page* const> pages) noexcept {
  constexpr std::size_t writes_a_line = 64 / sizeof(DirtyWords::Write);
  if (pages.size() > 4) platform::prefetch(pages[4]);
  if (pages.size() <= 2 || !pages[2]->dirty) return;
  for (std::size_t line = 0; line < 3; ++line)
    platform::prefetch(pages[2]->dirty.list_storage() + line * writes_a_line);
}

}  // namespace

// Lists are packed on the calling thread, whose cache holds the rows that it has just written. Workers would take those
// lines away, and the next frame's writes would cost three times as much.
void PageUpload::send(std::span<Page* const> pages, Uploader& uploader) const {
  const bool short_copies = uploader.goes_as_copy(DirtyWords::longest_listed * 4);
  for (; !pages.empty(); pages = pages.subspan(1)) {
    look_ahead(pages);
    Page& page = *pages.front();
    if (!page.dirty.touched()) continue;
    if (!page.dirty.spilled() && page.dirty.list().size() == 1) {
      send_stretch(page, page.dirty.list().front(), uploader);
    } else if (short_copies || page.dirty.spilled() || !send_list(page, uploader)) {
      send_bits(page, uploader);
    }
  }
}

void PageUpload::send_bytewise(std::span<Page* const> pages, Uploader& uploader) const {
  for (Page* page : pages) {
    if (!page->dirty.touched()) continue;
    RowCounter counter(row_words_);
    const auto send_range = [&](std::uint32_t first, std::uint32_t end) {
      uploader.put_bytes(page->device.address() + first, page->data + first, end - first);
      const std::uint32_t in_rows = std::clamp(trailer_at_, first, end) - first;
      if (in_rows > 0) counter.add(first, in_rows);
      statistics_.bytes_uploaded += in_rows;
      statistics_.bookkeeping_bytes += end - first - in_rows;
    };
    if (!page->dirty.spilled() && page->dirty.list().size() == 1) {
      send_range(page->dirty.list().front().first, page->dirty.list().front().end());
    } else {
      const WordBits& marks = page->dirty.bits();
      for (std::uint32_t at = marks.next_marked(0, end_); at < end_;) {
        const std::uint32_t stop = marks.next_clean(at, end_);
        send_range(at, stop);
        at = marks.next_marked(stop, end_);
      }
    }
    statistics_.rows_uploaded += counter.rows;
  }
}

void PageUpload::send_stretch(const Page& page, DirtyWords::Write write, Uploader& uploader) const {
  uploader.put(page.device.address() + std::size_t{write.first} * 4, page.data + std::size_t{write.first} * 4,
               std::uint64_t{write.count} * 4);
  const std::uint32_t in_rows = std::clamp(trailer_at_, write.first, write.end()) - write.first;
  RowCounter counter(row_words_);
  if (in_rows > 0) counter.add(write.first, in_rows);
  statistics_.rows_uploaded += counter.rows;
  statistics_.bytes_uploaded += std::uint64_t{in_rows} * 4;
  statistics_.bookkeeping_bytes += std::uint64_t{write.count - in_rows} * 4;
}

bool PageUpload::send_list(const Page& page, Uploader& uploader) const {
  // Writes that each lie in a row of their own cannot overlap. Two rows that share a bit of `seen` only cost time.
  constexpr std::uint32_t tracked_rows = 4096;
  std::uint64_t seen[tracked_rows / 64] = {};
  std::array<DirtyWords::Write, DirtyWords::list_capacity> writes;
  std::uint32_t kept = 0;
  std::uint32_t words = 0;
  std::uint32_t windows = 0;
  // While this holds, a row that has been seen is going up whole, and a second write to it can be left out.
  bool seen_whole = trailer_at_ / row_words_ <= tracked_rows;
  for (const DirtyWords::Write write : page.dirty.list()) {
    const auto [first, count] = write;
    const std::uint32_t row = first / row_words_ % tracked_rows;
    if (first >= trailer_at_ || first % row_words_ + count > row_words_ || count > DirtyWords::longest_listed)
      return false;
    if (test_bit(seen, row)) {
      if (seen_whole) continue;
      return false;
    }
    platform::prefetch(page.data + std::size_t{first} * 4);
    platform::prefetch(page.data + std::size_t{write.end()} * 4 - 1);
    seen[row / 64] |= bit_of(row);
    seen_whole = seen_whole && count == row_words_;
    writes[kept++] = write;
    words += count;
    windows += (count + Window::words - 1) / Window::words;
  }
  if (Uploader::reservation_bytes(words, windows) > uploader.chunk_bytes()) return false;

  Uploader::Reservation staged = uploader.reserve(words, windows);
  const DeviceAddress to = page.device.address();
  const std::byte* const from = page.data;
  for (const auto [first, count] : std::span(writes).first(kept)) {
    for (std::uint32_t done = 0; done < count; done += Window::words) {
      const std::size_t at = std::size_t{first + done} * 4;
      staged.add(to + at, from + at, std::min(count - done, Window::words));
    }
  }
  statistics_.bytes_uploaded += std::uint64_t{words} * 4;
  statistics_.rows_uploaded += kept;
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
