#include "kernel/device/run_backup.hpp"

#include <algorithm>
#include <utility>

#include "mirror/mirror.hpp"
#include "mirror/transfers.hpp"

namespace throng::detail::kernel {

void RunBackup::keep(Context& context, std::span<const Use> uses) {
  Gpu& gpu = gpu_of(context);
  gpu.prepare(uses, "copy before a run");  // A flush can release pages.
  mirrors_.clear();
  for (const Use& use : uses) {
    Mirror* const mirror = use.access == Access::write ? Transfers::of(gpu).two_sided_mirror_of(use) : nullptr;
    if (mirror != nullptr && std::ranges::count(mirrors_, mirror) == 0) mirrors_.push_back(mirror);
  }
  const auto for_each_page = [this](auto&& visit) {
    for (const Mirror* mirror : mirrors_) {
      for (const std::uint32_t index : mirror->resident_pages()) visit(mirror->find_page(index)->device);
    }
  };
  std::uint64_t bytes = 0;
  for_each_page([&](const Allocation& page) { bytes += page.size(); });
  make_room(scratch_, context, "copy before a run", bytes);

  copies_.start();
  DeviceAddress to = scratch_->address();
  for_each_page(
      [&](const Allocation& page) { copies_.add(page.address(), std::exchange(to, to + page.size()), page.size()); });
  copies_.publish(context);
  record(context, PageCopies::Direction::forth);
}

void RunBackup::restore(Context& context) { record(context, PageCopies::Direction::back); }

void RunBackup::record(Context& context, PageCopies::Direction direction) {
  const bool back = direction == PageCopies::Direction::back;
  uses_.clear();
  for (Mirror* mirror : mirrors_) uses_.push_back(mirror->use(back ? Access::write : Access::read));
  uses_.push_back(scratch_->use(back ? Access::read : Access::write));
  copies_.record(context, direction, uses_);
}

}  // namespace throng::detail::kernel
