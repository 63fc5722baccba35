#include "db/bad_access.hpp"

#include <fmt/format.h>

#include "core/schema/glsl_name.hpp"

namespace throng::detail {

void add_bad_access_sites(std::vector<FaultSite>& sites, std::string_view subject, std::string_view table) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer ones are joined on purpose.
  constexpr std::string_view texts[bad_access_kinds] = {
      "{0} was built for another type of row, page size or version of Throng, and was given no rows; generate the "
      "accessors and compile it again",
      "{0} read row $0 of table '{1}', which is not there; ask {2} first",
      "{0} wrote row $0 of table '{1}', which is not there; ask {2} first",
      "{0} read row $0 of table '{1}' by a Row (generation $1) that is null, removed or another table's; ask {2} first",
      "{0} wrote row $0 of table '{1}' by a Row (generation $1) that is null, removed or another table's; ask {2} "
      "first",
      "{0} used index $-1 of an array of $2 in row $0 of table '{1}'",
      "{0} asked for position $-1 of the run of $2 from row $0 of table '{1}', which is shorter, null, removed or "
      "another table's"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  const std::string contains = glsl_name(table, "contains");
  const std::size_t first = sites.size();
  for (const std::string_view text : texts) {
    sites.push_back({.text = fmt::format(fmt::runtime(text), subject, table, contains)});
  }
  sites[first + static_cast<std::size_t>(BadAccess::stale)].code = ErrorCode::invalid_argument;
}

void wait_for_checks(Gpu& gpu) {
  gpu.commands.barrier_to_host();
  gpu.wait_for_values(gpu.queue.ticket());
}

}  // namespace throng::detail
