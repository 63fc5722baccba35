#include "kernel/dispatch/print.hpp"

#include <cstring>
#include <map>

#include "throng/kernel/print.hpp"

#include "core/fail.hpp"
#include "gpu/buffer_state.hpp"
#include "gpu/gpu.hpp"
#include "kernel/ir/print_format.hpp"

namespace throng::detail::kernel {
namespace {

ir::Type printed_type(Scalar scalar) {
  using ir::Type;
  // In the order of `Scalar`.
  constexpr Type types[] = {Type::boolean, Type::i32,     Type::u32, Type::f32, Type::i64, Type::u64,
                            Type::f64,     Type::boolean, Type::i8,  Type::u8,  Type::i16, Type::u16};
  return types[static_cast<int>(scalar)];
}

}  // namespace

void print_line(const char* format, std::span<const Printed> arguments) {
  std::vector<ir::PrintShape> shapes;
  std::vector<ir::PrintedNumber> numbers;
  for (const Printed& argument : arguments) {
    shapes.push_back({argument.count, argument.is_handle});
    const std::size_t size = Schema::scalar(argument.type).size();
    for (std::size_t i = 0; i < argument.count; ++i) {
      numbers.push_back({printed_type(argument.type)});
      std::memcpy(&numbers.back().bits, static_cast<const std::byte*>(argument.numbers) + i * size, size);
    }
  }
  ir::write_printed_line(ir::format_line(ir::expand_format(format, shapes), numbers));
}

DeviceAddress PrintBuffer::open(Context& context, std::vector<Use>& uses) {
  if (!buffer_) buffer_.emplace(context, BufferOptions{"printed lines", print_buffer_words * 4, MemoryKind::host});
  const Use use = uses.emplace_back(buffer_->use(Access::write));
  gpu_of(context).commands.declare({&use, 1});
  gpu_of(context).commands.fill(buffer_->address(), 12, 0);
  return buffer_->address();
}

void PrintBuffer::write_out(const Program& program) const {
  const BufferState& state = state_of(*buffer_);
  state.gpu.commands.barrier_to_host();
  state.gpu.commands.wait(state.gpu.queue.ticket());
  state.gpu.queue.throw_if_lost();
  state.gpu.allocator.invalidate(buffer_->address(), buffer_->size());
  const std::span words(reinterpret_cast<const std::uint32_t*>(state.allocation.data()), print_buffer_words);
  std::multimap<std::uint32_t, std::string> lines;
  for (std::size_t at = 3; at < words[2];) {
    const PrintSite& site = program.prints.at(words[at + 1]);
    const std::uint32_t row = words[std::exchange(at, at + 2)];
    std::vector<ir::PrintedNumber> numbers;
    for (const ir::Type type : site.types) {
      numbers.push_back({type, words[at++]});
      if (ir::size_of(type) == 8) numbers.back().bits |= std::uint64_t{words[at++]} << 32;
    }
    lines.emplace(row, ir::format_line(site.format, numbers));
  }
  for (const auto& [row, line] : lines) ir::write_printed_line(line);
  if (words[1] != 0)
    ir::write_printed_line(fmt::format("({} lines of this run did not fit, and are left out)", words[1]));
}

}  // namespace throng::detail::kernel
