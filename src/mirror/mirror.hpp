#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "throng/core/function_ref.hpp"

#include "core/memory/sparse_array.hpp"
#include "mirror/pages/page.hpp"
#include "mirror/pages/row_move.hpp"
#include "mirror/upload/directory.hpp"

namespace throng::detail {

class Download;
class Transfers;

struct MirrorOptions {
  std::string name;             ///< As errors give it: "table 'lights'".
  std::uint32_t row_bytes = 0;  ///< A multiple of 4 if the mirror is to reach the device.
  std::uint32_t page_rows = 0;  ///< A power of two.
  std::uint32_t trailer_words = 0;
  std::uint32_t alignment = 64;
  /// False for what the device alone produces.
  bool cpu_copy = true;
  /// The CPU copy is memory of the owner's, which it keeps in `Page::data`. Only marked words are read.
  bool borrowed = false;
  /// False leaves changes on the CPU until a command uses the mirror, rather than until the frame ends.
  bool flush_every_frame = true;
  /// For the CPU copy. By default the context's page arena, or the heap for a mirror that starts with no context.
  std::pmr::memory_resource* memory = nullptr;
};

/// A paged array that lives on the CPU, the device or both. It knows which words the CPU has written and on which pages
/// the device is ahead, and nothing about what rows mean. A new page is zero on both sides.
///
/// A call that fails leaves the mirror as it was. After device loss the CPU side goes on working.
class Mirror {
 public:
  /// On the CPU alone, until `attach`.
  explicit Mirror(MirrorOptions options);
  Mirror(Context& context, MirrorOptions options);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  /// Gives every page a zeroed twin on the device. The owner then marks the rows that it has in use.
  void attach(Context& context);
  /// Leaves the CPU copy as it is, and alone.
  void detach() noexcept;
  [[nodiscard]] bool attached() const noexcept { return transfers_ != nullptr; }

  [[nodiscard]] const std::string& name() const noexcept { return options_.name; }
  [[nodiscard]] std::uint32_t row_bytes() const noexcept { return options_.row_bytes; }
  [[nodiscard]] std::uint32_t page_rows() const noexcept { return options_.page_rows; }
  [[nodiscard]] std::uint32_t page_shift() const noexcept { return page_shift_; }
  /// Where the trailer starts, in words.
  [[nodiscard]] std::uint32_t trailer_at() const noexcept { return options_.page_rows * (options_.row_bytes / 4); }
  [[nodiscard]] std::uint64_t cpu_bytes() const noexcept;
  [[nodiscard]] std::uint64_t device_bytes() const noexcept;

  /// The device memory that it lacks for `pages` pages in all.
  [[nodiscard]] std::uint64_t device_bytes_to_reach(std::size_t pages) const noexcept;

  /// Null if the page is not resident.
  [[nodiscard]] Page* find_page(std::uint32_t index) const noexcept {
    Page* const* page = pages_.find(index);
    return page != nullptr ? *page : nullptr;
  }
  /// Rising.
  [[nodiscard]] std::span<const std::uint32_t> resident_pages() const noexcept { return resident_; }

  /// Throws if a mirror cannot have this page: there are at most 2^31 rows and 2^21 pages.
  void check_page_index(std::uint32_t index) const;
  /// Adds a page that is not resident. A mirror with no trailer may give the CPU copy room for fewer rows.
  Page& add_page(std::uint32_t index) { return add_page(index, options_.page_rows); }
  Page& add_page(std::uint32_t index, std::uint32_t capacity);
  /// Gives a small page more room. `relocate(to, from)` moves the rows into the new memory, and does not fail.
  void grow_page(Page& page, std::uint32_t capacity, FunctionRef<void(std::byte*, std::byte*)> relocate);
  void remove_page(Page& page) noexcept;
  /// Has the next flush remove the page, unless `page.vacant` is cleared first. For attached mirrors.
  void vacate(Page& page) noexcept;

  /// Says that the CPU has written `count` words of the page, from `first`.
  void mark(Page& page, std::uint32_t first, std::uint32_t count) noexcept {
    if (!page.dirty) return;
    page.dirty.mark(first, count);
    if (page.listed_at == Page::unlisted) list(page);
  }

  /// Moves a row within a mirror, or between two with rows of one size, on both sides and with its marks. What is left
  /// at the source is undefined. A row of a page that is ahead can go only to an attached mirror, whose page is then
  /// ahead too. It cannot fail within the count given to `reserve_moves` since the last flush. False if the CPU's copy
  /// was all that had to move.
  static bool move_row(Mirror& to, std::uint32_t to_row, Mirror& from, std::uint32_t from_row);
  /// The part of that which concerns the device and the marks, for an owner that has moved the CPU's copy itself. The
  /// rows differ, and are given by their pages and their numbers in them.
  static bool follow_move(Mirror& to, Page& target, std::uint32_t to_row, Mirror& from, Page& source,
                          std::uint32_t from_row);
  /// The device's part of many moves within the mirror, which were reserved. No two share a row, and the pages that
  /// they leave have no marks. It is for an owner that moves the CPU's copy, and itself knows which pages are ahead.
  void move_on_device(std::span<const RowMove> moves) noexcept;
  void reserve_moves(std::size_t count);

  /// Whether commands may have written the page since the CPU copy last had their values.
  [[nodiscard]] bool ahead(const Page& page) const noexcept { return page.synced != resource_.user_writes; }
  [[nodiscard]] bool any_ahead() const noexcept;
  /// Brings the rows of those of these pages that are ahead into the CPU copy, except for marked words. Blocks.
  void pull(std::span<const std::uint32_t> pages);
  /// The steps of a pull, for an owner that itself knows which pages commands have written. `ask` adds rows to a
  /// download, for the gather if it is one of many `scattered` ones, and `take` copies them from their place in it,
  /// except for marked words. Pending moves must be replayed before it is recorded.
  void ask(Download& download, const Page& page, std::uint32_t first, std::uint32_t rows, bool scattered = false) const;
  void take(const Download& download, std::uint64_t offset, Page& page, std::uint32_t first,
            std::uint32_t rows) const noexcept;
  /// Whether the CPU has written every word of these rows since the last flush.
  [[nodiscard]] bool all_marked(Page& page, std::uint32_t first, std::uint32_t rows) const noexcept {
    const std::uint32_t end = (first + rows) * (row_bytes() / 4);
    return page.dirty.touched() && page.dirty.bits().next_clean(first * (row_bytes() / 4), end) == end;
  }
  /// Says that the CPU has just written every row of the page that is in use, so the device has nothing newer.
  void overrule(Page& page) const noexcept { page.synced = resource_.user_writes; }
  /// Reads the device's bytes from `offset` into `row` on, across rows and pages, which must be resident. Blocks.
  void read_now(std::uint32_t row, std::uint32_t offset, std::span<std::byte> target);

  /// For attached mirrors. The address is that of mirror.glsl's root, and never changes.
  [[nodiscard]] DeviceAddress address() const noexcept { return directory_->address(); }
  [[nodiscard]] Use use(Access access) noexcept { return {&resource_, access}; }
  void set_owner_word(std::uint32_t word, std::uint32_t value) noexcept {
    directory_->set_owner_word(word, value);
    await_flush();
  }

  /// If set, the bytes of rows that flushes upload are added to it.
  std::uint64_t* uploaded_bytes = nullptr;

 private:
  friend class Transfers;

  [[nodiscard]] std::uint32_t page_words() const noexcept { return trailer_at() + options_.trailer_words; }
  [[nodiscard]] std::size_t copy_bytes(std::uint32_t capacity) const noexcept;
  [[nodiscard]] std::byte* allocate_copy(std::uint32_t capacity);
  void place_on_device(Page& page);
  void take_off_device(Page& page) noexcept;
  void destroy(Page* page) noexcept;
  void list(Page& page) noexcept;
  void await_flush() noexcept {
    if (!resource_.needs_flush) join_flush();
  }
  void join_flush() noexcept;

  // The steps of a flush, in mirror_flush.cpp.
  void remove_vacant_pages() noexcept;
  void upload(Uploader& uploader);
  void forget_changes() noexcept;

  MirrorOptions options_;
  std::uint32_t page_shift_;
  SparseArray<Page*> pages_;
  std::vector<std::uint32_t> resident_;
  Resource resource_;
  std::uint64_t all_synced_ = 0;  // As `Page::synced`, when a pull last left no page ahead.
  Transfers* transfers_ = nullptr;
  std::unique_ptr<Directory> directory_;
  std::vector<Page*> listed_;  // It always has room for every page.
};

}  // namespace throng::detail
