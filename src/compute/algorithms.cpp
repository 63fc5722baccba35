#include "throng/compute/algorithms.hpp"

#include "compute/job_resources.hpp"
#include "compute/scan.hpp"
#include "compute/sort.hpp"

namespace throng {

DeviceAlgorithms::DeviceAlgorithms(Context& context, const DeviceAlgorithmsOptions& options)
    : resources_(std::make_unique<detail::JobResources>(context, options.name)) {}
DeviceAlgorithms::DeviceAlgorithms(DeviceAlgorithms&&) noexcept = default;
DeviceAlgorithms& DeviceAlgorithms::operator=(DeviceAlgorithms&&) noexcept = default;
DeviceAlgorithms::~DeviceAlgorithms() = default;

void DeviceAlgorithms::exclusive_scan(const ScanJob& job) {
  detail::record_scan(*resources_, job, detail::ScanKind::exclusive);
}
void DeviceAlgorithms::inclusive_scan(const ScanJob& job) {
  detail::record_scan(*resources_, job, detail::ScanKind::inclusive);
}
void DeviceAlgorithms::compact(const CompactJob& job) { detail::record_compaction(*resources_, job); }
void DeviceAlgorithms::reduce_as(detail::ElementType type, const ReduceJob& job) {
  detail::record_reduction(*resources_, job, type);
}
void DeviceAlgorithms::sort_as(detail::ElementType type, const SortJob& job) {
  detail::record_sort(*resources_, job, type);
}

}  // namespace throng
