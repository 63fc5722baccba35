#include "gpu/trace/trace_file.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "throng/core/text.hpp"

#include "core/fail.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t device_track = 1'000'000;
constexpr std::string_view trace_categories[] = {"frame", "system", "transfer", "wait", "compile", "pass"};

[[noreturn]] void fail_to_write_trace(const std::string& path, int error) {
  fail(ErrorCode::io, "cannot write the trace {}: {}", path, std::generic_category().message(error));
}

}  // namespace

TraceFile::TraceFile(const std::filesystem::path& path)
    : path_(path.string()), file_(std::fopen(path_.c_str(), "wb"), std::fclose) {
  if (!file_) fail_to_write_trace(path_, errno);
  std::setvbuf(file_.get(), buffer_.data(), _IOFBF, buffer_.size());
  put(R"({"traceEvents":[)"
      "\n"
      R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"Throng"}})");
  begin_event('M', device_track, "thread_name");
  put(R"(,"args":{"name":"GPU"}})");
  thread_track();
}

void TraceFile::write(const TraceEvent& event) noexcept {
  if (event.begin < start_) return;
  begin_event('X', event.kind == TraceKind::pass ? device_track : thread_track(), event.name);
  put(R"(,"cat":")");
  put(trace_categories[static_cast<std::size_t>(event.kind)]);
  put("\"");
  put_time(R"(,"ts":)", event.begin - start_);
  put_time(R"(,"dur":)", event.end - event.begin);
  if (event.bytes > 0) {
    put(R"(,"args":{"bytes":)");
    put_number(event.bytes);
    put("}");
  }
  put("}");
}

void TraceFile::plot(std::string_view name, std::uint64_t value) noexcept {
  begin_event('C', 1, name);
  put_time(R"(,"ts":)", TraceClock::now() - start_);
  put(R"(,"args":{"value":)");
  put_number(value);
  put("}}");
}

void TraceFile::close() {
  put("\n]}\n");
  if (std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
  if (error_ != 0) fail_to_write_trace(path_, error_);
}

std::size_t TraceFile::thread_track() noexcept {
  const std::thread::id self = std::this_thread::get_id();
  std::size_t index = 0;
  while (index < threads_.size() && threads_[index] != self && threads_[index] != std::thread::id()) ++index;
  if (index < threads_.size() && threads_[index] != self) {
    threads_[index] = self;
    begin_event('M', index + 1, "thread_name");
    put(R"(,"args":{"name":"CPU )");
    put_number(index + 1);
    put("\"}}");
  }
  return index + 1;
}

void TraceFile::begin_event(char phase, std::size_t track, std::string_view name) noexcept {
  put(",\n{\"ph\":\"");
  put({&phase, 1});
  put(R"(","pid":1,"tid":)");
  put_number(track);
  put(R"(,"name":)");
  write_json_string(name, [this](std::string_view piece) { put(piece); });
}

void TraceFile::put(std::string_view text) noexcept {
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) error_ = errno;
}

void TraceFile::put_number(std::uint64_t value) noexcept {
  char digits[20];
  put({digits, std::to_chars(digits, std::end(digits), value).ptr});
}

void TraceFile::put_time(std::string_view key, TraceClock::duration time) noexcept {
  const double microseconds = std::chrono::duration<double, std::micro>(time).count();
  char digits[32];
  put(key);
  put({digits, std::to_chars(digits, std::end(digits), microseconds, std::chars_format::fixed, 3).ptr});
}

}  // namespace throng::detail
