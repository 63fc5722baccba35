#include "mirror/page_upload.hpp"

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

void prefetch_listed(const Page& page) {
  if (page.dirty.spilled()) return;
  for (const DirtyWords::Write write : page.dirty.list()) {
    platform::prefetch(page.data + std::size_t{write.first} * 4);
    platform::prefetch(page.data + std::size_t{write.first + write.count - 1} * 4);
  }
}

}  // namespace

PageUpload::PageUpload(std::uint32_t row_words, std::uint32_t trailer_at, std::uint32_t end)
    : row_words_(row_words), trailer_at_(trailer_at), end_(end), seen_rows_(divide_up(trailer_at / row_words, 64)) {}

void PageUpload::send(std::span<Page* const> pages, Uploader& uploader, Statistics& statistics) {
  const bool short_copies = uploader.goes_as_copy(DirtyWords::longest_listed * 4);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    Page& page = *pages[i];
    if (!page.dirty) continue;
    if (i + 1 < pages.size()) prefetch_listed(*pages[i + 1]);
    if (!short_copies && !page.dirty.spilled() && one_write_a_row(page.dirty.list())) {
      send_list(page, uploader, statistics);
    } else {
      send_bits(page, uploader, statistics);
    }
  }
}

/// Such writes cannot overlap, so they need no bits to sort them out.
bool PageUpload::one_write_a_row(std::span<const DirtyWords::Write> writes) noexcept {
  std::uint32_t rows[DirtyWords::list_capacity];
  std::uint64_t* const seen = seen_rows_.data();
  std::size_t passed = 0;
  for (const auto [first, count] : writes) {
    const std::uint32_t row = first / row_words_;
    if (first >= trailer_at_ || first % row_words_ + count > row_words_ || test_bit(seen, row)) break;
    seen[row / 64] |= bit_of(row);
    rows[passed++] = row;
  }
  for (const std::uint32_t row : std::span(rows, passed)) seen[row / 64] = 0;
  return passed == writes.size();
}

void PageUpload::send_list(const Page& page, Uploader& uploader, Statistics& statistics) {
  const DeviceAddress to = page.device.address();
  const std::byte* const from = page.data;
  std::uint64_t words = 0;
  for (const auto [first, count] : page.dirty.list()) {
    uploader.scatter_stretch(to + std::size_t{first} * 4, from + std::size_t{first} * 4, count);
    words += count;
  }
  statistics.bytes_uploaded += words * 4;
  statistics.rows_uploaded += page.dirty.list().size();
}

void PageUpload::send_bits(Page& page, Uploader& uploader, Statistics& statistics) const {
  RowCounter counter(row_words_);
  const auto count_rows = [&counter](std::uint32_t first, std::uint32_t count) { counter.add(first, count); };
  statistics.bytes_uploaded += 4 * upload_marked(uploader, page, 0, trailer_at_, count_rows);
  statistics.rows_uploaded += counter.rows;
  statistics.bookkeeping_bytes += 4 * upload_marked(uploader, page, trailer_at_, end_, [](auto, auto) {});
}

}  // namespace throng::detail
