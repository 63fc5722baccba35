#include "mirror/upload/directory.hpp"

#include <algorithm>
#include <utility>

#include "core/containers.hpp"

namespace throng::detail {

Directory::Directory(Gpu& gpu, Resource& resource, std::string_view owner, std::uint32_t row_bytes)
    : context_(share(gpu.context)), gpu_(gpu), resource_(resource), owner_(owner) {
  root_ = zeroed(std::max<std::uint64_t>(sizeof(header_) + max_pages / leaf_pages * sizeof(DeviceAddress), row_bytes));
}

std::uint64_t Directory::device_bytes() const noexcept {
  std::uint64_t bytes = root_.size() + list_.size();
  for (const Allocation& leaf : leaves_) bytes += leaf.size();
  return bytes;
}

Allocation Directory::zeroed(std::uint64_t bytes) {
  Allocation memory = gpu_.allocator.allocate(MemoryKind::device, bytes, owner_);
  gpu_.commands.zero_new(memory, resource_);
  return memory;
}

void Directory::reserve(std::uint32_t page, std::size_t resident_pages) {
  entries_.touch(page);
  reserve_more(changed_pages_, resident_pages + 1);

  const std::uint32_t leaf = page / leaf_pages;
  if (leaf >= leaves_.size()) leaves_.resize(leaf + 1);
  if (!leaves_[leaf]) {
    reserve_more(new_leaves_);
    leaves_[leaf] = zeroed(leaf_pages * sizeof(DeviceAddress));
    new_leaves_.push_back(leaf);
  }

  if (const std::uint64_t list_bytes = (resident_pages + 1) * 4; list_bytes > list_.size()) {
    // The root goes on naming the old list until the next flush, and no shader runs on the mirror before that.
    list_ = gpu_.allocator.allocate(MemoryKind::device, 2 * list_bytes, owner_);
    list_changed_from_ = 0;
    set_header(2, static_cast<std::uint32_t>(list_.address()));
    set_header(3, static_cast<std::uint32_t>(list_.address() >> 32));
  }
}

void Directory::set_page(std::uint32_t page, DeviceAddress address, std::size_t position) noexcept {
  Entry& entry = entries_[page];
  entry.address = address;
  if (!std::exchange(entry.changed, true)) changed_pages_.push_back(page);
  list_changed_from_ = std::min(list_changed_from_, position);
  set_header(0, address != 0 ? header_[0] + 1 : header_[0] - 1);
}

void Directory::upload(Uploader& uploader, std::span<const std::uint32_t> resident) {
  std::uint64_t words = 0;
  const auto put_address = [&](DeviceAddress table, std::uint32_t index, DeviceAddress address) {
    uploader.scatter_stretch(table + index * sizeof(address), bytes_of(address).data(), 2);
    words += 2;
  };
  if (changed_header_ != 0) words += uploader.scatter(root_.address(), header_.data(), changed_header_);
  for (const std::uint32_t leaf : new_leaves_)
    put_address(root_.address() + sizeof(header_), leaf, leaves_[leaf].address());
  for (const std::uint32_t page : changed_pages_) {
    put_address(leaves_[page / leaf_pages].address(), page % leaf_pages, entries_[page].address);
  }
  if (list_changed_from_ < resident.size()) {
    const auto changed = resident.subspan(list_changed_from_);
    uploader.put(list_.address() + list_changed_from_ * 4, changed.data(), changed.size_bytes());
    words += changed.size();
  }
  gpu_.statistics.bookkeeping_bytes += words * 4;
}

void Directory::clear_changes() noexcept {
  for (const std::uint32_t page : changed_pages_) entries_[page].changed = false;
  changed_pages_.clear();
  new_leaves_.clear();
  changed_header_ = 0;
  list_changed_from_ = SIZE_MAX;
}

}  // namespace throng::detail
