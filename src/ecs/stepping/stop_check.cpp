#include "ecs/stepping/stop_check.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

#include "core/fail.hpp"
#include "ecs/schema/schema_layout.hpp"
#include "gpu/built_in_pipeline.hpp"

namespace throng::detail::ecs {
namespace {

constexpr std::uint32_t stop_check_spirv[] =
#include "stop_check.comp.inc"
    ;

constexpr std::uint32_t key_sign_bit = 1u << 31;
// The keys beyond these are those of NaNs.
constexpr std::uint32_t key_of_negative_infinity = 0x007FFFFF;
constexpr std::uint32_t key_of_infinity = 0xFF800000;

double number_with_key(Scalar type, std::uint32_t key) noexcept {
  if (type == Scalar::uint32) return key;
  if (type == Scalar::int32) return static_cast<std::int32_t>(key ^ key_sign_bit);
  return static_cast<double>(std::bit_cast<float>(key >= key_sign_bit ? key ^ key_sign_bit : ~key));
}

/// The first key from `begin` up to `end` that passes the test, which all later ones pass too.
template <class Test>
std::uint64_t first_key_where(std::uint64_t begin, std::uint64_t end, Test test) {
  while (begin < end) {
    const std::uint64_t middle = (begin + end) / 2;
    test(static_cast<std::uint32_t>(middle)) ? end = middle : begin = middle + 1;
  }
  return begin;
}

}  // namespace

StopCheck::StopCheck(Storage& storage, Coherence* coherence, const Condition& condition)
    : storage_(&storage),
      coherence_(coherence),
      resource_(condition.type != nullptr ? &storage.intern(*condition.type)
                                          : &storage.registry.at(condition.resource)),
      offset_(condition.offset) {
  std::optional<Scalar> type;
  if (resource_->schema) {
    for_each_scalar(*resource_->schema, [&](std::uint32_t offset, Scalar found) {
      if (offset == offset_) type = found;
    });
  }
  if (type != Scalar::uint32 && type != Scalar::int32 && type != Scalar::float32) {
    fail(ErrorCode::invalid_argument,
         "a condition compares a 32-bit integer or a float that THRONG_FIELDS lists, and {} has none at byte {}",
         resource_->name, offset_);
  }
  if (std::isnan(condition.value))
    fail(ErrorCode::invalid_argument, "a condition cannot compare {} with NaN", resource_->name);
  keys_ = keys_for(*type, condition);
}

StopCheck::Keys StopCheck::keys_for(Scalar type, const Condition& condition) {
  const bool real = type == Scalar::float32;
  std::uint64_t begin = real ? key_of_negative_infinity : 0;
  std::uint64_t end = std::uint64_t{real ? key_of_infinity : UINT32_MAX} + 1;
  const std::uint64_t first_equal =
      first_key_where(begin, end, [&](std::uint32_t key) { return number_with_key(type, key) >= condition.value; });
  const std::uint64_t first_greater =
      first_key_where(begin, end, [&](std::uint32_t key) { return number_with_key(type, key) > condition.value; });
  switch (condition.comparison) {
    case Comparison::less:
      end = first_equal;
      break;
    case Comparison::at_most:
      end = first_greater;
      break;
    case Comparison::greater:
      begin = first_greater;
      break;
    case Comparison::at_least:
      begin = first_equal;
      break;
    default:
      begin = first_equal, end = first_greater;
  }
  const std::uint32_t flip = type == Scalar::uint32 ? 0 : key_sign_bit;
  return {.flip = flip,
          .flip_if_negative = real ? ~0u : flip,
          .first = begin < end ? static_cast<std::uint32_t>(begin) : 1,
          .last = begin < end ? static_cast<std::uint32_t>(end - 1) : 0,
          .outside = condition.comparison == Comparison::not_equal ? 1u : 0u};
}

bool StopCheck::is_for_device() const {
  if (coherence_ != nullptr) coherence_->notice_loss();
  const ResourceValue* const value = storage_->of(*resource_).resource.get();
  if (value == nullptr) {
    fail(ErrorCode::not_found,
         "the condition needs the resource {}, which no system has made; reduce into it, or set it", resource_->name);
  }
  return value->cell.ahead;
}

bool StopCheck::holds_on_host() const noexcept {
  std::uint32_t bits = 0;
  std::memcpy(&bits, storage_->of(*resource_).resource->read() + offset_, sizeof(bits));
  const std::uint32_t key = keys_.of(bits);
  return (key >= keys_.first && key <= keys_.last) != (keys_.outside != 0);
}

void StopCheck::count_wait() const { coherence_->count_wait("step", resource_->name, sizeof(Verdict)); }

void StopCheck::record(DeviceAddress verdict, DeviceAddress report) const {
  count_wait();
  const Pipeline& pipeline = built_in_pipeline(coherence_->context(), "stop check", stop_check_spirv);
  const Use uses[] = {coherence_->use_resource(*resource_, Access::read)};
  const struct {
    DeviceAddress number, verdict, report;
    Keys keys;
  } push{coherence_->resource_address(*resource_) + offset_, verdict, report, keys_};
  coherence_->transfers.gpu.commands.barrier();
  pipeline.dispatch({.groups = 1, .push = bytes_of(push), .uses = uses});
}

}  // namespace throng::detail::ecs
