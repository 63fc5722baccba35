#include "anim/pose/result_pages.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "anim/data/blob.hpp"
#include "core/bits.hpp"
#include "gpu/gpu.hpp"

namespace throng::detail {

MirrorOptions result_options(std::string name, std::uint32_t row_bytes) {
  constexpr std::uint32_t page_bytes = 2 << 20;
  const std::uint32_t page_rows = std::clamp(std::bit_floor(page_bytes / row_bytes), 1u, 1024u);
  return {.name = std::move(name), .row_bytes = row_bytes, .page_rows = page_rows, .cpu_copy = false};
}

void add_result_pages(Context& context, Mirror& results, std::uint32_t rows) {
  const std::uint32_t had = count_of(results.resident_pages());
  const std::uint32_t needed = divide_up(rows, results.page_rows());
  if (needed <= had) return;
  gpu_of(context).allocator.require_budget(results.device_bytes_to_reach(needed), results.name());
  try {
    for (std::uint32_t page = had; page < needed; ++page) results.add_page(page);
  } catch (...) {
    while (results.resident_pages().size() > had)
      results.remove_page(*results.find_page(results.resident_pages().back()));
    throw;
  }
}

}  // namespace throng::detail
