#pragma once

#include <memory>

#include "kernel/dispatch/work_list.hpp"
#include "kernel/glsl/program.hpp"

namespace throng::detail::kernel {

/// Reports one system's failed checks through the context's fault log. It turns the row that a shader reports into an
/// entity, so that a kernel needs no column of entities on the device for its errors alone.
class FaultReports {
 public:
  FaultReports() = default;
  FaultReports(const FaultReports&) = delete;
  FaultReports& operator=(const FaultReports&) = delete;
  ~FaultReports() { close(); }

  /// `work` and the pass's system must outlive this.
  [[nodiscard]] DeviceAddress address(const Pass& pass, const Program& program, const WorkList& work);

 private:
  void close() noexcept;

  std::shared_ptr<FaultSource> source_;
  std::vector<FaultSite> sites_;  // The program's, which a reload can change.
};

}  // namespace throng::detail::kernel
