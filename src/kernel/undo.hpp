#pragma once

#include "kernel/page_copies.hpp"

namespace throng::detail {
class Mirror;
}

namespace throng::detail::kernel {

/// Keeps a copy on the device of all that a run may write, so that the run can be taken back and made again.
class Undo {
 public:
  /// Records the copy of the columns, arrays, tables and characters that `uses` write. What the device alone produces
  /// is left out, since the next run makes it again.
  void keep(Runtime& runtime, std::span<const Use> uses);
  void restore(Runtime& runtime);

 private:
  void record(Runtime& runtime, PageCopies::Direction direction);

  std::vector<Mirror*> mirrors_;
  PageCopies copies_{"copy before a run"};
  std::optional<Buffer> scratch_;
  std::vector<Use> uses_;
};

}  // namespace throng::detail::kernel
