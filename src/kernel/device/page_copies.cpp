#include "kernel/device/page_copies.hpp"

#include <algorithm>

#include "core/bits.hpp"
#include "gpu/built_in_pipeline.hpp"

namespace throng::detail::kernel {
namespace {

constexpr std::uint32_t page_copies_spirv[] =
#include "page_copies.comp.inc"
    ;
constexpr std::uint32_t words_a_copying_group = 1024;  // As in the shader.

}  // namespace

void PageCopies::start() noexcept {
  list_.draft();
  count_ = longest_ = 0;
}

void PageCopies::add(DeviceAddress from, DeviceAddress to, std::uint64_t bytes) {
  const auto words = static_cast<std::uint32_t>(words_for(bytes));
  list_.add(from);
  list_.add(to);
  list_.add_word(words);
  longest_ = std::max(longest_, words);
  ++count_;
}

void PageCopies::record(Context& context, Direction direction, std::vector<Use>& uses) const {
  uses.push_back(list_.use());
  const struct {
    DeviceAddress copies;
    std::uint32_t count, groups_each, back, unused;
  } push{list_.address(), count_, divide_up(longest_, words_a_copying_group), direction == Direction::back ? 1u : 0u,
         0};
  built_in_pipeline(context, "page copies", page_copies_spirv)
      .dispatch({.groups = push.count * push.groups_each, .push = bytes_of(push), .uses = uses, .label = name_});
}

}  // namespace throng::detail::kernel
