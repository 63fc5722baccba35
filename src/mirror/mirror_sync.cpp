// The members of `Mirror` that bring its two copies into step: the steps of a flush, and pulls.

#include "core/fail.hpp"
#include "mirror/mirror.hpp"
#include "mirror/transfers.hpp"
#include "mirror/upload/page_upload.hpp"

namespace throng::detail {

void Mirror::remove_vacant_pages() noexcept {
  for (std::size_t i = dirty_pages_.size(); i-- > 0;) {
    if (dirty_pages_[i]->vacant) remove_page(*dirty_pages_[i]);
  }
}

void Mirror::upload(Uploader& uploader) {
  directory_->upload(uploader, resident_);
  Statistics& statistics = transfers_->gpu.statistics;
  const std::uint64_t before = statistics.bytes_uploaded;
  const PageUpload pages(statistics, row_units_, units_in(trailer_at() * 4), page_units());
  bytewise() ? pages.send_bytewise(dirty_pages_, uploader) : pages.send(dirty_pages_, uploader);
  if (uploaded_bytes != nullptr) *uploaded_bytes += statistics.bytes_uploaded - before;
}

void Mirror::clear_changes() noexcept {
  for (Page* page : dirty_pages_) {
    page->dirty.clear();
    ++page->flushes;
    page->dirty_index = Page::not_dirty;
  }
  dirty_pages_.clear();
  directory_->clear_changes();
  resource_.needs_flush = false;
}

void Mirror::ask(Download& download, const Page& page, std::uint32_t first, std::uint32_t rows, bool scattered) const {
  const ByteRange words = words_around({first * row_bytes(), rows * row_bytes()});
  const DeviceAddress address = page.device.address() + words.offset;
  if (scattered && rows == 1 && words.size <= Gather::longest_row) {
    download.add_rows(1, words.size).front() = address;
  } else {
    download.add(address, words.size);
  }
  transfers_->gpu.statistics.rows_read_back += rows;
}

void Mirror::take(const Download& download, std::uint64_t offset, Page& page, std::uint32_t first,
                  std::uint32_t rows) const noexcept {
  const std::uint32_t start = first * row_units_;
  const std::uint32_t end = start + rows * row_units_;
  const std::uint32_t first_asked = first * row_bytes() / 4 * 4;
  const auto copy = [&](std::uint32_t from, std::uint32_t to) {
    const std::uint32_t at = from << unit_shift_;
    download.read(offset + (at - first_asked), page.data + at, (to - from) << unit_shift_);
  };
  if (!page.dirty.touched()) return copy(start, end);
  const WordBits& marks = page.dirty.bits();
  for (std::uint32_t at = marks.next_clean(start, end); at < end;) {
    const std::uint32_t stop = marks.next_marked(at, end);
    copy(at, stop);
    at = marks.next_clean(stop, end);
  }
}

bool Mirror::any_ahead() const noexcept {
  return all_synced_ != resource_.user_writes &&
         std::ranges::any_of(resident_, [this](std::uint32_t index) { return ahead(*pages_[index]); });
}

void Mirror::pull(std::span<const std::uint32_t> pages) {
  constexpr std::uint64_t download_bytes = 64 << 20;
  const auto wanted = [this](std::uint32_t index) { return options_.cpu_copy && ahead(*pages_[index]); };
  while (std::ranges::any_of(pages, wanted)) {
    transfers_->gpu.queue.throw_if_lost();
    transfers_->mover.replay();
    Download& download = transfers_->start_download();
    std::size_t count = 0;
    for (; count < pages.size() && download.size() < download_bytes; ++count) {
      const Page& page = *pages_[pages[count]];
      if (wanted(page.index)) ask(download, page, 0, page.capacity);
    }
    transfers_->finish_download(name());

    std::uint64_t offset = 0;
    for (const std::uint32_t index : pages.first(count)) {
      if (!wanted(index)) continue;
      Page& page = *pages_[index];
      take(download, offset, page, 0, page.capacity);
      offset += round_up(page.capacity * row_bytes(), 4);
      page.synced = resource_.user_writes;
    }
    download.clear();
    pages = pages.subspan(count);
    if (!any_ahead()) all_synced_ = resource_.user_writes;
  }
}

void Mirror::read_now(std::uint32_t row, std::uint32_t offset, std::span<std::byte> target) {
  if (target.empty()) return;
  const Use uses[] = {use(Access::read)};
  transfers_->gpu.prepare(uses, name());
  const std::uint64_t page_bytes = page_row_bytes();
  const std::uint64_t first = std::uint64_t{row} * row_bytes() + offset;
  const auto end = round_up<std::uint64_t>(first + target.size(), 4);

  Download& download = transfers_->start_download();
  for (std::uint64_t at = first / 4 * 4; at < end;) {
    const Page* page = find_page(static_cast<std::uint32_t>(at / page_bytes));
    if (page == nullptr) fail(ErrorCode::out_of_range, "{} has no row {}", name(), at / row_bytes());
    const std::uint64_t bytes = std::min(end - at, page_bytes - at % page_bytes);
    download.add(page->device.address() + at % page_bytes, bytes);
    at += bytes;
  }
  transfers_->finish_download(name());
  download.read(first % 4, target.data(), target.size());
  download.clear();
  transfers_->gpu.statistics.rows_read_back += divide_up<std::uint64_t>(end, row_bytes()) - first / row_bytes();
}

}  // namespace throng::detail
