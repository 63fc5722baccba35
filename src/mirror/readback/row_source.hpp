#pragma once

#include <span>
#include <string>

#include "throng/mirror/row.hpp"

#include "gpu/gpu.hpp"
#include "mirror/readback/handle_tag.hpp"

namespace throng::detail {

class Readback;
class SplitSource;

/// Rows that can be asked for by handle. Its pending requests are dropped when it dies.
class RowSource {
 public:
  RowSource(Gpu& gpu, std::uint32_t row_bytes);
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;
  virtual ~RowSource();

  [[nodiscard]] const Readback& readback() const noexcept { return readback_; }
  [[nodiscard]] std::uint32_t row_bytes() const noexcept { return row_bytes_; }
  [[nodiscard]] const HandleTag& tag() const noexcept { return *tag_; }

  /// As errors give it: "table 'lights'".
  [[nodiscard]] virtual const std::string& label() const noexcept = 0;
  /// Writes where byte `offset` of each row is on the device now, or zero for a dead row. True if all are alive.
  virtual bool locate(std::span<const Row> rows, std::uint32_t offset, DeviceAddress* addresses) const noexcept = 0;
  /// Changes whenever a row dies, so that rows need no second check while it stands.
  [[nodiscard]] virtual std::uint64_t removals() const noexcept = 0;
  [[nodiscard]] virtual std::uint32_t live_rows() const noexcept = 0;
  /// Writes `live_rows()` handles.
  virtual void list_rows(Row* rows) const noexcept = 0;
  [[nodiscard]] virtual const SplitSource* split() const noexcept { return nullptr; }

 protected:
  /// For a source whose handles are told from those of others.
  void use_tag(const HandleTag& tag) noexcept { tag_ = &tag; }

 private:
  Readback& readback_;
  const HandleTag* tag_ = &no_handle_tag;
  std::uint32_t row_bytes_;
};

/// Rows that are read from whichever side has their newest values. `locate` gives `on_host` for the CPU's.
class SplitSource : public RowSource {
 public:
  static constexpr DeviceAddress on_host = 1;

  using RowSource::RowSource;
  [[nodiscard]] const SplitSource* split() const noexcept final { return this; }

  /// Uploads what the rows that are read from the device lack.
  virtual void flush() const = 0;
  [[nodiscard]] virtual const std::byte* host_row(Row row) const noexcept = 0;
  virtual void count_read_back(std::uint64_t bytes) const noexcept = 0;
};

}  // namespace throng::detail
