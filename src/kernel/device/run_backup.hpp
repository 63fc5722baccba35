#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/device/page_copies.hpp"

namespace throng::detail {
class Mirror;
}

namespace throng::detail::kernel {

/// A copy on the device of all that a run may write, so that a run whose output did not fit can be taken back and made
/// again.
class RunBackup {
 public:
  /// Records the copy of the columns, arrays, tables and characters that `uses` write. What the device alone produces
  /// is left out, since the next run makes it again.
  void keep(Context& context, std::span<const Use> uses);
  void restore(Context& context);

 private:
  void record(Context& context, PageCopies::Direction direction);

  std::vector<Mirror*> mirrors_;
  PageCopies copies_{"copy before a run"};
  std::optional<Buffer> scratch_;
  std::vector<Use> uses_;
};

}  // namespace throng::detail::kernel
