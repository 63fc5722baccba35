#include "kernel/dispatch/recording.hpp"

#include "core/bits.hpp"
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

/// Rows in `up` order take a dispatch for each depth, and any others one in all.
template <class Visit>
void Recording::for_each_dispatch(Visit&& visit) const {
  const bool up = pass_->system.up != nullptr;
  work_.for_each_dispatch(
      {places_, up ? std::span(pass_->system.up_order.level_ends) : std::span(&place_count_, 1), up}, visit);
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

void Recording::record(const Pass& pass, std::span<Input* const> inputs, const Program& program) {
  pass_ = &pass;
  const auto abandon = [&] {
    for (Input* input : inputs) input->abandon(pass);
  };
  try {
    for (bool first = true; !attempt(inputs, program, first); first = false) {
      abandon();
      pass.output->clear_content();
    }
  } catch (...) {
    abandon();
    throw;
  }
}

bool Recording::attempt(std::span<Input* const> inputs, const Program& program, bool first) {
  const Pass& pass = *pass_;
  uses.clear();
  work_.update(pass, program.columns, uses);
  const OutputCapacity::Plan plan = output_capacity.plan(work_.rows, program.output_bound);
  if (first && pass.output != nullptr) count_wait(plan);
  Frame frame;
  bind(inputs, program, frame);
  if (pass.output != nullptr) open_output_buffer(plan.words, frame);

  // The flush is the last thing that can run out of memory. With no rows, no dispatch would do it for those that
  // follow.
  if (work_.items == 0) gpu_of(context()).prepare(uses, pass.system.label);
  if (!plan.on_trial) {
    dispatch(program, frame);
  } else if (!dispatch_on_trial(program, frame)) {
    return false;
  }
  WorkList::note_writes(pass, program.columns);
  for (Input* input : inputs) input->follow(*this);
  if (pass.output != nullptr) close_output_buffer();
  if (!program.prints.empty()) printed_.write_out(program);
  return true;
}

/// Before the run, so that a strict world refuses it whole.
void Recording::count_wait(const OutputCapacity::Plan& plan) const {
  const ecs::KernelOutput& output = *pass_->output;
  ecs::Coherence& coherence = *pass_->world.coherence;
  if (plan.on_trial) {
    coherence.count_wait(output.label, "output, which may outgrow its room (see KernelOptions::grow_output)", 0);
  } else if (output.has_commands && output.due == output.tick) {
    coherence.count_wait(output.label, "commands, at the next sync point (see KernelOptions::latency)", 0);
  }
}

void Recording::bind(std::span<Input* const> inputs, const Program& program, Frame& frame) {
  const Pass& pass = *pass_;
  constants_.clear();
  places_ = 0;
  order_fixed_ = false;
  if (pass.system.up != nullptr) update_up_order();
  if (pass.output != nullptr) {
    for (ecs::ComponentState* type : program.record_types) pass.output->number_of(*type);
  }
  if (pass.system.takes_commands) {
    const auto ordinals =
        static_cast<std::uint32_t>(pass.system.up != nullptr ? pass.system.up_order.places.size() : work_.rows);
    frame.serial = pass.world.take_serials(ordinals);
  }
  for (Input* input : inputs) input->arrange(*this);
  for (Input* input : inputs) input->bind(*this);
  if (!program.prints.empty()) put_address(printed_.open(context(), uses));
  if (program.uses_slots) {
    uses.push_back(pass.world.coherence->use_slots());
    frame.slots = pass.world.coherence->slots_address();
  }
  if (!program.faults.empty()) {
    frame.faults = faults_.address(pass, program, work_);
    if (!program.reports_entities) put(work_.version);
    put(faults_.next_run());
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
}

void Recording::dispatch(const Program& program, Frame& frame) {
  std::array<std::byte, Dispatch::max_push_bytes> push;
  std::byte* end = std::ranges::copy(constants_, push.data() + sizeof(frame)).out;
  const bool one_chunk = program.pages_fit_push && work_.items == 1 && places_ == 0;
  if (one_chunk) {
    end = std::ranges::copy(work_.first_pages(program.columns.size()), end).out;
  } else if (program.pages_fit_push) {
    end = std::fill_n(end, program.columns.size() * sizeof(DeviceAddress), std::byte{});
  }
  for_each_dispatch([&](const Frame::Work& work, std::uint32_t count) {
    frame.work = one_chunk ? Frame::Work{.count = work_.rows, .shift = work.shift} : work;
    std::memcpy(push.data(), &frame, sizeof(frame));
    program.pipeline.dispatch({.groups = count, .push = {push.data(), end}, .uses = uses, .label = pass_->name});
  });
}

bool Recording::dispatch_on_trial(const Program& program, Frame& frame) {
  ecs::KernelOutput& output = *pass_->output;
  backup_.keep(context(), uses);
  dispatch(program, frame);
  try {
    close_output_buffer();
    const std::uint64_t needed = output.words_needed();
    if (needed <= output.buffer.capacity) {
      stamp_output_buffer();
      return true;
    }
    output_capacity.grow(needed);
    backup_.restore(context());
    return false;
  } catch (...) {
    // The rows' words are the same afterwards, unless this fails too.
    WorkList::note_writes(*pass_, program.columns);
    backup_.restore(context());
    throw;
  }
}

void Recording::open_output_buffer(std::uint32_t capacity, Frame& frame) {
  pass_->output->prepare_output_buffer(context(), capacity);
  const ecs::OutputBuffer& buffer = pass_->output->buffer;
  frame.tally = buffer.tally->address();
  frame.records = buffer.host->address() + std::uint64_t{buffer.first_word} * 4;
  frame.record_capacity = capacity;

  stamp_output_buffer();
  gpu_of(context()).commands.fill(frame.tally, offsetof(ecs::OutputBuffer::Tally, stamp), 0);
  uses.insert(uses.end(), {buffer.tally->use(Access::write), buffer.host->use(Access::write)});
}

/// Gives the tally a stamp that its copy on the host does not have.
void Recording::stamp_output_buffer() const {
  ecs::OutputBuffer& buffer = pass_->output->buffer;
  const Use tally = buffer.tally->use(Access::write);
  Gpu& gpu = gpu_of(context());
  gpu.commands.declare({&tally, 1});
  buffer.stamp = static_cast<std::uint32_t>(ecs::mix(buffer.stamp, gpu.statistics.dispatches)) | 1u;
  gpu.commands.fill(buffer.tally->address() + offsetof(ecs::OutputBuffer::Tally, stamp), 4, buffer.stamp);
}

/// The stamp goes last, and so vouches for all the rest.
void Recording::close_output_buffer() const {
  ecs::OutputBuffer& buffer = pass_->output->buffer;
  buffer.host->copy_from(*buffer.tally);
  pass_->output->on_device = true;
}

}  // namespace throng::detail::kernel
