#include "ecs/device/wait_log.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace throng::detail::ecs {

void WaitLog::count(std::string_view who, std::span<const Part> parts) {
  if (strict) {
    std::string list;
    for (const auto& [what, bytes] : parts)
      list += fmt::format("{}{} ({} bytes)", list.empty() ? "" : ", ", what, bytes);
    throw RefusedWait(fmt::format(
        "{} would wait for the GPU's {}, and the world is strict; request or prefetch that, or read it on the GPU", who,
        list));
  }
  for (const Part& part : parts) {
    auto entry =
        std::ranges::find_if(all_, [&](const WaitInfo& known) { return known.what == part.what && known.who == who; });
    if (entry == all_.end()) entry = all_.insert(entry, {std::string(who), std::string(part.what)});
    ++entry->count;
    entry->bytes += part.bytes;
  }
  ++statistics_.waits;
}

}  // namespace throng::detail::ecs
