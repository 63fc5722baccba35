#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "throng/gpu/buffer.hpp"

namespace throng {

/// The types that a job can take the 32-bit words of a buffer for.
template <class T>
concept JobElement = std::same_as<T, std::uint32_t> || std::same_as<T, std::int32_t> || std::same_as<T, float>;

namespace detail {
class JobResources;

enum class ElementType : std::uint32_t { uint32, int32, float32 };

template <JobElement T>
inline constexpr ElementType element_type = std::same_as<T, float>          ? ElementType::float32
                                            : std::same_as<T, std::int32_t> ? ElementType::int32
                                                                            : ElementType::uint32;
}  // namespace detail

/// The most elements that one job takes.
inline constexpr std::uint32_t max_job_elements = 1U << 29;

/// Names one 32-bit word of a buffer, where a job reads a count or leaves a result. A buffer stands for its first word.
/// It follows its buffer if that is moved, and must not outlive it.
struct BufferWord {
  BufferWord(const Buffer& holder, std::uint32_t word = 0) noexcept : buffer(&detail::state_of(holder)), index(word) {}

  detail::BufferState* buffer;
  std::uint32_t index;  ///< In words.
};

/// Says how many elements a job takes from the start of its buffers: all of its first buffer, a number, or as many as
/// a word on the device says when the job runs.
struct ElementCount {
  ElementCount() noexcept = default;
  ElementCount(std::uint64_t count) noexcept : limit(count) {}
  /// The word's value is cut down to `at_most`, which by default is all of the job's first buffer.
  ElementCount(BufferWord counter, std::optional<std::uint64_t> at_most = {}) noexcept
      : limit(at_most), word(counter) {}
  /// `{buffer, 1}` would be unclear. Write `BufferWord(buffer, 1)` for word 1, or `{BufferWord(buffer), 1}` for a
  /// limit.
  ElementCount(const Buffer&, std::uint64_t) = delete;

  std::optional<std::uint64_t> limit;
  std::optional<BufferWord> word;
};

/// The arguments of a prefix sum. Sums wrap round, so they serve signed and unsigned integers alike.
struct ScanJob {
  const Buffer& input;
  Buffer& output;  ///< It may be `input`.
  ElementCount count{};
  std::optional<BufferWord> total{};  ///< Receives the sum of all the elements.
};

/// The arguments of a sort, which works in place.
struct SortJob {
  Buffer& keys;
  Buffer* values = nullptr;  ///< A word for each key, which moves with it.
  ElementCount count{};
  /// Unsigned keys are compared by this many of their lowest bits, from 1 to 32. Every eight cost a pass over the data.
  std::uint32_t key_bits = 32;
};

/// The arguments of a compaction, which keeps the elements whose flag is not zero.
struct CompactJob {
  const Buffer& flags;
  const Buffer* values = nullptr;  ///< A word for each flag. Without them, an element's value is its index.
  Buffer& output;                  ///< It needs room for every element.
  BufferWord kept;                 ///< Receives the number of elements that were kept.
  ElementCount count{};
};

enum class ReduceOp : std::uint32_t { sum, min, max };

/// The arguments of a reduction.
struct ReduceJob {
  const Buffer& input;
  BufferWord result;
  ReduceOp op = ReduceOp::sum;
  ElementCount count{};
};

struct DeviceAlgorithmsOptions {
  std::string name = "compute scratch";  ///< What errors call its scratch memory.
};

/// Scans, sorts, compacts and reduces buffers of 32-bit elements on the device.
///
/// Each call records a job and returns without waiting. Like a dispatch, the job sees every command issued before it,
/// and it gives the same result on every run. Words past its count are left alone. What it writes may not overlap
/// anything else that it is given; a call that is refused has recorded nothing.
///
/// Scratch memory is made when a job first needs it, and kept, so keep the object from frame to frame.
class DeviceAlgorithms {
 public:
  explicit DeviceAlgorithms(Context& context, const DeviceAlgorithmsOptions& options = {});
  DeviceAlgorithms(DeviceAlgorithms&&) noexcept;
  DeviceAlgorithms& operator=(DeviceAlgorithms&&) noexcept;
  /// Jobs that were recorded still run.
  ~DeviceAlgorithms();

  /// Gives each element the sum of those before it.
  void exclusive_scan(const ScanJob& job);
  /// Gives each element the sum of itself and those before it.
  void inclusive_scan(const ScanJob& job);

  /// Puts the keys in rising order; equal keys keep theirs. Among floats, -0 comes before 0, and a NaN goes to the end
  /// that its sign bit names.
  template <JobElement Key>
  void sort(const SortJob& job) {
    sort_as(detail::element_type<Key>, job);
  }

  /// Packs the kept elements at the start of the output, in their order.
  void compact(const CompactJob& job);

  /// Folds the elements into one. Integer sums wrap round, and `min` and `max` pass over NaNs. With no elements, the
  /// sum is zero, `min` is the type's greatest value or infinity, and `max` its least.
  template <JobElement T>
  void reduce(const ReduceJob& job) {
    reduce_as(detail::element_type<T>, job);
  }

 private:
  void sort_as(detail::ElementType type, const SortJob& job);
  void reduce_as(detail::ElementType type, const ReduceJob& job);

  std::unique_ptr<detail::JobResources> resources_;
};

}  // namespace throng
