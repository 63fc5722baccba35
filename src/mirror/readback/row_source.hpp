#pragma once

#include <span>
#include <string>

#include "throng/mirror/row.hpp"

#include "gpu/gpu.hpp"
#include "mirror/readback/handle_tag.hpp"

namespace throng::detail {

class Readback;
class SplitSource;

/// The interface through which readback finds rows by their handles. A table implements it, and so does a world for
/// each component that is requested. Destroying a source drops its pending requests.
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
  /// A counter that changes whenever a row dies. If it has not changed by delivery, the rows need no second check.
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

/// A `RowSource` whose rows are each read from whichever side has the newest value, as a world's components are.
/// `locate` gives `on_host` for a row that is newest on the CPU, and `host_row` then gives its bytes.
class SplitSource : public RowSource {
 public:
  static constexpr DeviceAddress on_host = 1;

  using RowSource::RowSource;
  [[nodiscard]] const SplitSource* split() const noexcept final { return this; }

  /// Uploads the CPU's changes, so that the rows that are read from the device include them.
  virtual void flush() const = 0;
  [[nodiscard]] virtual const std::byte* host_row(Row row) const noexcept = 0;
  virtual void count_read_back(std::uint64_t bytes) const noexcept = 0;
};

}  // namespace throng::detail
