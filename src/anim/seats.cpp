#include "anim/seats.hpp"

#include <numeric>
#include <vector>

#include "throng/mirror/transfer.hpp"

#include "anim/limits.hpp"
#include "core/fail.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t seat_group_size = 128;

/// As seat.comp declares it.
struct SeatPush {
  RigView rig;
  DeviceAddress words;
  std::uint32_t seats;
  std::uint32_t giving;
};

/// The poses are the larger part, so they are the first to be asked for.
std::uint32_t add_seats(Context& context, Mirror& poses, std::uint32_t count, const std::string& subject) {
  if (count < 1 || count > max_characters) {
    fail(ErrorCode::invalid_argument, "{}: RigOptions::max_posed is {}; give from 1 to {}, or nothing", subject, count,
         max_characters);
  }
  add_result_pages(context, poses, count);
  return count;
}

}  // namespace

Seats::Seats(Context& context, Passes& passes, std::uint32_t count, Mirror& poses, const std::string& subject)
    : count_(add_seats(context, poses, count, subject)),
      pipeline_(passes.seat()),
      words_(context, {.name = "the seats of " + subject, .size = 4 * (2 * std::uint64_t{count} + 1)}) {
  // The lowest seat is on top, so that posing finds few characters in few workgroups.
  std::vector<std::uint32_t> words(2 * std::size_t{count} + 1);
  std::iota(words.rbegin() + 1, words.rbegin() + 1 + count, 0);
  words.back() = count;
  upload(words_, std::as_bytes(std::span(words)));
}

void Seats::assign(const RigView& rig, std::span<const Use> uses) const {
  for (const std::uint32_t giving : {0U, 1U}) {
    const SeatPush push{rig, words_.address(), count_, giving};
    pipeline_.dispatch(
        {.groups = divide_up(giving != 0 ? rig.rows : count_, seat_group_size), .push = bytes_of(push), .uses = uses});
  }
}

}  // namespace throng::detail
