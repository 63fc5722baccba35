#pragma once

#include <memory>

#include "mirror/attachment.hpp"

namespace throng::detail {

class TableCore;

/// Saves and loads a table with the snapshots of the worlds that take it: its rows, its runs, and all that decides
/// which handles it will give.
class TableAttachment final : public Attachment {
 public:
  explicit TableAttachment(TableCore& table);

  [[nodiscard]] Content save(bool for_hash) override;
  [[nodiscard]] std::unique_ptr<Restoration> prepare(const Content& content) override;
  void each_dependency(FunctionRef<void(Attachment&)> visit) override;
  [[nodiscard]] bool empty() const noexcept override;

 private:
  TableCore& table_;
};

}  // namespace throng::detail
