#include "gpu/commands/fault_log.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <optional>

#include "core/fail.hpp"

namespace throng::detail {
namespace {

/// One failed check, as fault.glsl writes it.
struct FaultReport {
  std::uint32_t site = 0;  // One more than its number, or zero.
  std::array<std::uint32_t, 4> words{};
};

/// The memory of a `FaultSource`. Only `throng_report_row_fault` uses more than `earliest`. Rows are inverted, so that
/// zero is none.
struct FaultRecord {
  struct Candidate {
    std::uint32_t row = 0;
    FaultReport report;
  };

  [[nodiscard]] const FaultReport& chosen() const noexcept {
    const auto found = std::ranges::find(candidates, first_row, &Candidate::row);
    return first_row != 0 && found != candidates.end() ? found->report : earliest;
  }

  FaultReport earliest;
  std::uint32_t run = 0;
  std::uint32_t first_row = 0;
  std::uint32_t candidate_count = 0;
  std::array<Candidate, 128> candidates{};
};

}  // namespace

std::string FaultSite::describe(const std::array<std::uint32_t, 4>& words) const {
  std::string filled = text;
  const auto replace = [&filled](const std::string& mark, auto value) {
    for (std::size_t at = 0; (at = filled.find(mark, at)) != std::string::npos;)
      filled.replace(at, mark.size(), fmt::format("{}", value));
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    replace(fmt::format("${}", i), words[i]);
    replace(fmt::format("$-{}", i), static_cast<std::int32_t>(words[i]));
    replace(fmt::format("$f{}", i), std::bit_cast<float>(words[i]));
  }
  return filled;
}

std::shared_ptr<FaultSource> FaultLog::open(std::string label, std::vector<FaultSite> sites,
                                            std::uint32_t readable_bytes) {
  // That looks at every source, so among the many of an ensemble it is done ever more seldom.
  if (sources_.size() < 64 || std::has_single_bit(sources_.size())) (void)any_reported();
  auto source = std::make_shared<FaultSource>();
  source->record_ =
      allocator_.allocate(MemoryKind::host, std::max<std::uint64_t>(sizeof(FaultRecord), readable_bytes + 16), label);
  source->label = std::move(label);
  source->sites = std::move(sites);
  clear(*source);
  return sources_.emplace_back(std::move(source));
}

void FaultLog::clear(FaultSource& source) {
  std::memset(source.record_.data(), 0, sizeof(FaultRecord));
  allocator_.flush(source.address(), sizeof(FaultRecord));
}

/// The load is atomic because unfinished work may be writing the word. The device only ever changes it from zero.
bool FaultLog::has_report(const FaultSource& source) const {
  allocator_.invalidate(source.address(), sizeof(FaultReport));
  return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(source.record_.data())).load(std::memory_order_relaxed) != 0;
}

bool FaultLog::any_reported() {
  if (sources_.empty() || queue_.is_closed() || clean_through_ == queue_.submitted()) return false;
  (void)queue_.finished(queue_.submitted());
  if (queue_.lost()) return false;
  const Ticket finished = queue_.known_finished();
  if (std::ranges::any_of(sources_, [this](const auto& source) { return has_report(*source); })) return true;
  clean_through_ = finished;
  for (const auto& source : sources_) {
    if (source.use_count() == 1 && source->last_use_ == 0) source->last_use_ = queue_.ticket();
  }
  std::erase_if(sources_, [&](const auto& source) { return source->last_use_ != 0 && source->last_use_ <= finished; });
  return false;
}

bool FaultLog::finished_cleanly(Ticket ticket) noexcept {
  if (!queue_.finished(ticket)) return false;
  if (ticket <= clean_through_) return true;
  const Result<bool> reported = attempt([this] { return any_reported(); });
  return reported && !reported.value();
}

void FaultLog::check() {
  if (!any_reported()) return;
  // A record is whole, and can be cleared, only while nothing runs. One error then covers every run so far.
  if (!queue_.is_handed_over()) commands_.barrier_to_host();
  commands_.wait(queue_.is_handed_over() ? queue_.submitted() : queue_.ticket());

  std::optional<ErrorCode> code;
  std::string message;
  for (const auto& source : sources_) {
    if (!has_report(*source)) continue;
    FaultRecord record;
    allocator_.invalidate(source->address(), sizeof(record));
    std::memcpy(static_cast<void*>(&record), source->record_.data(), sizeof(record));
    const FaultReport& report = record.chosen();
    const std::uint32_t number = (report.site - 1) & 0xffff;
    const std::uint32_t line = ((report.site - 1) >> 16) - 1;
    const FaultSite site = number < source->sites.size()
                               ? source->sites[number]
                               : FaultSite{.text = "a shader wrote over its report of faults"};
    const std::string where = source->locate ? source->locate(report.words[0], report.words[1]) : "";
    message += fmt::format("{}{}: {}{}", code ? "\n" : "", source->label, where, site.describe(report.words));
    if (line < source->lines.size()) message += fmt::format(" ({})", source->lines[line]);
    code = code.value_or(site.code);
    clear(*source);
  }
  if (code) throw DeviceFault(*code, message);
}

}  // namespace throng::detail
