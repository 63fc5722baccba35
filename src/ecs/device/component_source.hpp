#pragma once

#include <optional>
#include <string>

#include "ecs/storage/column_slice.hpp"
#include "mirror/readback/row_source.hpp"

namespace throng::detail::ecs {

class Coherence;

/// Presents one component to a `Reader` as a table whose rows are entities, so that its values can be requested without
/// a wait. The filter decides only which rows are listed.
class ComponentSource final : public SplitSource {
 public:
  ComponentSource(Coherence& coherence, const ComponentState& component, const Filter& filter);

  [[nodiscard]] bool is_for(const ComponentState& component, const Filter& filter) const noexcept {
    return &component == &component_ && filter == filter_;
  }

  /// Whether it could be asked for a row of the archetype.
  [[nodiscard]] bool covers(const Archetype& archetype) const noexcept;

  [[nodiscard]] const std::string& label() const noexcept override { return label_; }
  bool locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept override;
  [[nodiscard]] std::uint64_t removals() const noexcept override;
  [[nodiscard]] std::uint32_t live_rows() const noexcept override;
  void list_rows(Row* rows) const noexcept override;

  void flush() const override;
  [[nodiscard]] const std::byte* host_row(Row row) const noexcept override;
  void count_read_back(std::uint64_t bytes) const noexcept override;

 private:
  [[nodiscard]] std::optional<ColumnSlice> find(Row row) const noexcept;

  Coherence& coherence_;
  const Storage& storage_;
  const ComponentState& component_;
  Filter filter_;
  std::vector<ComponentId> with_;  // The filter's, and the component.
  std::string label_;
};

}  // namespace throng::detail::ecs
