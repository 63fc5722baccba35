#pragma once

#include <filesystem>
#include <memory>

namespace throng {

class Context;

namespace detail {
class Tracer;
/// An argument by which lookup finds the `tracer_of` for a world, which a higher layer declares.
struct TracerTag {};
Tracer& tracer_of(Context& context, TracerTag) noexcept;
}  // namespace detail

/// Records a timeline of frames, systems, GPU passes, transfers and waits, in a file that Perfetto opens. It records
/// from its construction until `finish`. Events go straight to the file, so memory does not grow with the trace's
/// length.
class Trace {
 public:
  /// `source` is a context, whose worlds are traced too, or a world. A source has one trace at a time. A world without
  /// a context must outlive its trace. Waits for submitted work.
  template <class Source>
  Trace(Source& source, const std::filesystem::path& file) : tracer_(&tracer_of(source, detail::TracerTag{})) {
    start(file);
  }
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  /// Finishes, and ignores a failure.
  ~Trace();

  /// Waits for submitted work, adds its passes and completes the file. Throws if any of the file could not be written.
  /// Later calls do nothing.
  void finish();

 private:
  void start(const std::filesystem::path& file);

  detail::Tracer* tracer_;
  std::shared_ptr<Context> context_;
};

}  // namespace throng
