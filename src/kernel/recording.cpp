#include "kernel/recording.hpp"

#include <bit>

#include "core/bits.hpp"
#include "ecs/coherence.hpp"
#include "gpu/gpu.hpp"

namespace throng::detail::kernel {

Context& Recording::context() const noexcept { return pass_->world.coherence->context(); }

void Recording::put(std::span<const std::byte> value, std::uint32_t alignment) {
  const std::size_t at = round_up(constants_.size(), alignment);
  constants_.resize(at + value.size());
  std::ranges::copy(value, &constants_[at]);
}

void Recording::run_in_order(DeviceAddress places, std::uint32_t count) noexcept {
  if (std::exchange(order_fixed_, true)) return;
  places_ = places;
  place_count_ = count;
}

/// Calls `visit(work, groups)`. Rows in `up` order take a dispatch for each depth, and any others one in all.
template <class Visit>
void Recording::for_each_dispatch(Visit&& visit) const {
  if (work_.items == 0) return;
  Frame::Work work{.items = work_.address()};
  if (places_ == 0) {
    work.count = work_.items;
    work.shift = static_cast<std::uint32_t>(std::bit_width(divide_up(work_.longest, group_size) - 1));
    return visit(work, work.count << work.shift);
  }
  work.shift = work_.numbers_at;
  const bool up = pass_->system.up != nullptr;
  std::uint32_t first = 0;
  for (const std::uint32_t end : up ? std::span(pass_->system.up_order.level_ends) : std::span(&place_count_, 1)) {
    if (end == first) continue;
    work.places = places_ + std::uint64_t{first} * 4;
    work.count = end - first;
    work.first_ordinal = up ? first : ~0u;
    visit(work, divide_up(work.count, group_size));
    work.first_group += divide_up(work.count, group_size);
    first = end;
  }
}

std::uint32_t Recording::groups() const noexcept {
  std::uint32_t total = 0;
  for_each_dispatch([&](const Frame::Work& /*work*/, std::uint32_t count) { total += count; });
  return total;
}

void Recording::update_up_order() {
  const ecs::System& system = pass_->system;
  if (up_version_ != system.up_order.version) {
    up_order_.draft().assign(system.up_order.places.begin(), system.up_order.places.end());
    up_order_.publish(context());
    up_version_ = system.up_order.version;
  }
  uses.push_back(up_order_.use());
  run_in_order(up_order_.address(), 0);
}

void Recording::record(const Pass& pass, const Needs& needs, std::span<Input* const> inputs, const Program& program,
                       std::optional<std::uint64_t> output_bytes) {
  pass_ = &pass;
  uses.clear();
  constants_.clear();
  places_ = 0;
  order_fixed_ = false;
  Frame frame{.serial = static_cast<std::uint32_t>(pass.system.tick)};

  work_.update(pass, needs.columns, uses);
  if (pass.system.up != nullptr) update_up_order();
  if (pass.parcel != nullptr) {
    for (ecs::ComponentState* type : program.letter_types) pass.parcel->number_of(*type);
  }
  for (Input* input : inputs) input->arrange(*this);
  for (Input* input : inputs) input->bind(*this);
  if (program.uses_slots) {
    uses.push_back(pass.world.coherence->use_slots());
    frame.slots = pass.world.coherence->slots_address();
  }
  if (!program.fault_messages.empty()) {
    const Buffer& faults = faults_.buffer(context());
    uses.push_back(faults.use(Access::write));
    frame.faults = faults.address();
  }
  if (!program.constants_fit_push) {
    std::vector<std::uint32_t>& words = spilled_.draft();
    words.resize(constants_.size() / 4);
    std::memcpy(words.data(), constants_.data(), constants_.size());
    spilled_.publish(context());
    uses.push_back(spilled_.use());
    constants_.clear();
    put_address(spilled_.address());
  }
  if (pass.parcel != nullptr) open_crate(needs, output_bytes, frame);

  // The flush is the last thing that can run out of memory. With no rows, no dispatch would do it for those that
  // follow.
  if (work_.items == 0) gpu_of(context()).prepare(uses, pass.system.label);
  dispatch(program, needs, frame);
  WorkList::note_writes(pass, needs.columns);
  for (Input* input : inputs) input->follow(*this);
  if (pass.parcel != nullptr) close_crate();
}

void Recording::dispatch(const Program& program, const Needs& needs, Frame& frame) {
  std::array<std::byte, Dispatch::max_push_bytes> push;
  std::byte* end = std::ranges::copy(constants_, push.data() + sizeof(frame)).out;
  const bool one_chunk = program.pages_fit_push && work_.items == 1 && places_ == 0;
  if (one_chunk) {
    end = std::ranges::copy(work_.first_pages(needs.columns.size()), end).out;
  } else if (program.pages_fit_push) {
    end = std::fill_n(end, needs.columns.size() * sizeof(DeviceAddress), std::byte{});
  }
  for_each_dispatch([&](const Frame::Work& work, std::uint32_t count) {
    frame.work = one_chunk ? Frame::Work{.count = work_.rows, .shift = work.shift} : work;
    std::memcpy(push.data(), &frame, sizeof(frame));
    program.pipeline.dispatch({.groups = count, .push = {push.data(), end}, .uses = uses, .label = pass_->name});
  });
}

void Recording::open_crate(const Needs& needs, std::optional<std::uint64_t> output_bytes, Frame& frame) {
  const std::uint64_t usual =
      std::clamp(std::bit_ceil(std::uint64_t{work_.rows} * 128), std::uint64_t{1} << 20, std::uint64_t{64} << 20);
  const auto capacity = static_cast<std::uint32_t>(needs.letters ? output_bytes.value_or(usual) / 4 : 0);
  pass_->parcel->prepare_crate(context(), capacity);
  const ecs::Crate& crate = pass_->parcel->crate;
  frame.tally = crate.tally->address();
  frame.letters = crate.host->address() + std::uint64_t{crate.first_word} * 4;
  frame.letter_capacity = capacity;

  const Use tally = crate.tally->use(Access::write);
  detail::Commands& commands = gpu_of(context()).commands;
  commands.declare({&tally, 1});
  commands.fill(frame.tally, offsetof(ecs::Crate::Tally, stamp), 0);
  commands.fill(frame.tally + offsetof(ecs::Crate::Tally, stamp), 8, crate.stamp);
  uses.insert(uses.end(), {tally, crate.host->use(Access::write)});
}

/// The stamp goes last, and so vouches for all the rest.
void Recording::close_crate() const {
  ecs::Crate& crate = pass_->parcel->crate;
  crate.host->copy_from(*crate.tally);
  pass_->parcel->on_device = true;
}

}  // namespace throng::detail::kernel
