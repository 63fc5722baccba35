#include "gpu/device/allocator.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/bits.hpp"
#include "core/containers.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "gpu/device/memory_types.hpp"

namespace throng::detail {
namespace {

constexpr std::uint64_t smallest_block = std::uint64_t{4} << 20;
constexpr std::uint64_t largest_device_block = std::uint64_t{256} << 20;
constexpr std::uint64_t largest_host_block = std::uint64_t{16} << 20;

}  // namespace

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  if (this == &other) return *this;
  if (owner_ != nullptr) owner_->retire(*this, owner_->queue_.ticket());
  owner_ = std::exchange(other.owner_, nullptr);
  address_ = std::exchange(other.address_, 0);
  size_ = std::exchange(other.size_, 0);
  data_ = std::exchange(other.data_, nullptr);
  return *this;
}

Allocation::~Allocation() {
  if (owner_ != nullptr) owner_->retire(*this, owner_->queue_.ticket());
}

void Allocation::release_after(Ticket last_use) noexcept {
  if (owner_ != nullptr) std::exchange(owner_, nullptr)->retire(*this, last_use);
}

Allocator::Allocator(Device& device, Queue& queue, std::uint64_t budget)
    : device_(device), queue_(queue), budget_(budget) {
  // A frame that runs further ahead of the device than any before it should not be the one to reach the heap.
  blocks_.reserve(64);
  retired_.reserve(1024);
}

Allocator::~Allocator() { close(); }

void Allocator::close() noexcept {
  for (Block& block : blocks_) {
    destroy_block(block);
    block.buffer = VK_NULL_HANDLE;
  }
}

Allocation Allocator::allocate(MemoryKind kind, std::uint64_t size, std::string_view owner) {
  queue_.throw_if_closed();
  if (size > device_.adapter.max_allocation - granule) {
    fail(ErrorCode::limit_exceeded, "{} needs {} in one piece, and the device allows {}", owner, byte_text(size),
         byte_text(device_.adapter.max_allocation));
  }
  size = round_up(size, granule);
  Pool& pool = pool_of(kind);
  collect();
  if (kind == MemoryKind::device) require_budget(size, owner);
  reserve_more(retired_, live_ + 1);

  Allocation allocation;
  allocation.address_ = find_room(kind, size, owner);
  Block& block = owning_block(allocation.address_);
  block.empty = block.idle = false;
  allocation.owner_ = this;
  allocation.size_ = size;
  if (block.data != nullptr) allocation.data_ = block.data + (allocation.address_ - block.address);
  pool.used += size;
  ++live_;
  return allocation;
}

void Allocator::require_budget(std::uint64_t size, std::string_view owner) {
  const Pool& pool = pool_of(MemoryKind::device);
  if (pool.used + size > budget_) reclaim_everything();
  if (pool.used + size <= budget_) return;
  fail(ErrorCode::out_of_memory,
       "{} needs {} more, and {} of the {} budget is left; raise ContextOptions::memory_budget", owner, byte_text(size),
       byte_text(budget_ - pool.used), byte_text(budget_));
}

void Allocator::collect() noexcept {
  auto next = retired_.begin();
  for (; next != retired_.end() && queue_.finished(next->ticket); ++next) {
    Block& block = owning_block(next->address);
    Pool& pool = pool_of(block.kind);
    block.empty = pool.ranges.free(next->address);
    pool.used -= next->size;
  }
  retired_.erase(retired_.begin(), next);
}

void Allocator::trim() noexcept {
  std::erase_if(blocks_, [this](const Block& block) {
    if (!block.idle) return false;
    pool_of(block.kind).ranges.remove_block(block.address);
    pool_of(block.kind).reserved -= block.size;
    destroy_block(block);
    return true;
  });
  for (Block& block : blocks_) block.idle = block.empty;
}

const Allocator::Block* Allocator::block_of(DeviceAddress address) const noexcept {
  const auto after = std::ranges::upper_bound(blocks_, address, {}, &Block::address);
  if (after == blocks_.begin()) return nullptr;
  const Block& block = *std::prev(after);
  return address - block.address < block.size ? &block : nullptr;
}

MemoryUse Allocator::use() const noexcept {
  const auto& [device, host] = pools_;
  return {.used_bytes = device.used,
          .reserved_bytes = device.reserved,
          .budget_bytes = budget_,
          .staging_bytes = host.used};
}

std::uint64_t Allocator::bytes_left() const noexcept { return budget_ - std::min(use().used_bytes, budget_); }

void Allocator::retire(const Allocation& allocation, Ticket last_use) noexcept {
  retired_.insert(std::ranges::upper_bound(retired_, last_use, {}, &Retired::ticket),
                  {allocation.address_, allocation.size_, last_use});
  --live_;
  ++retirements_;
  if (last_use <= queue_.submitted()) return;
  if (awaiting_submission_.ticket != last_use) awaiting_submission_ = {.ticket = last_use};
  awaiting_submission_.size += allocation.size_;
}

void Allocator::reclaim_everything() {
  if (!retired_.empty()) queue_.wait(std::min(retired_.back().ticket, queue_.submitted()));
  collect();
}

DeviceAddress Allocator::find_room(MemoryKind kind, std::uint64_t size, std::string_view owner) {
  Pool& pool = pool_of(kind);
  if (const auto address = pool.ranges.allocate(size)) return *address;

  const std::uint64_t largest = kind == MemoryKind::device ? largest_device_block : largest_host_block;
  if (add_block(kind, std::max(size, std::clamp(pool.reserved, smallest_block, largest))) != VK_SUCCESS) {
    reclaim_everything();
    if (const auto address = pool.ranges.allocate(size)) return *address;
    for (Block& block : blocks_) block.idle = block.empty;
    trim();
    if (const VkResult result = add_block(kind, size); result != VK_SUCCESS) {
      if (result == VK_ERROR_DEVICE_LOST) check(result, "allocate memory");
      fail(ErrorCode::out_of_memory, "{} needs {} more of {} memory, and the driver has none left; {} are in use",
           owner, byte_text(size), kind == MemoryKind::device ? "device" : "host", byte_text(pool.used));
    }
  }
  return *pool.ranges.allocate(size);
}

VkResult Allocator::add_block(MemoryKind kind, std::uint64_t size) {
  reserve_more(blocks_);
  Block block{.size = size, .kind = kind};
  if (const VkResult result = create_block(block); result != VK_SUCCESS) {
    destroy_block(block);
    return result;
  }
  try {
    pool_of(kind).ranges.add_block(block.address, size);
  } catch (const std::bad_alloc&) {
    destroy_block(block);
    throw;
  }
  blocks_.insert(std::ranges::upper_bound(blocks_, block.address, {}, &Block::address), block);
  pool_of(kind).reserved += size;
  return VK_SUCCESS;
}

VkResult Allocator::create_block(Block& block) const noexcept {
  const VkBufferCreateInfo buffer_info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = block.size,
      .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
               VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  // A failed call may leave anything in its output, so handles reach `block` only once they are real.
  VkBuffer buffer = VK_NULL_HANDLE;
  VkResult result = device_.vkCreateBuffer(device_.handle, &buffer_info, nullptr, &buffer);
  if (result != VK_SUCCESS) return result;
  block.buffer = buffer;
  const std::string_view name = block.kind == MemoryKind::device ? "Throng device memory" : "Throng host memory";
  device_.name(VK_OBJECT_TYPE_BUFFER, buffer, name);

  result = allocate_memory(block);
  if (result != VK_SUCCESS) return result;
  device_.name(VK_OBJECT_TYPE_DEVICE_MEMORY, block.memory, name);
  result = device_.vkBindBufferMemory(device_.handle, buffer, block.memory, 0);
  if (result != VK_SUCCESS) return result;

  const VkBufferDeviceAddressInfo address_info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  block.address = device_.vkGetBufferDeviceAddress(device_.handle, &address_info);
  if (block.kind == MemoryKind::device) return VK_SUCCESS;
  void* data = nullptr;
  result = device_.vkMapMemory(device_.handle, block.memory, 0, VK_WHOLE_SIZE, 0, &data);
  block.data = static_cast<std::byte*>(data);
  return result;
}

VkResult Allocator::allocate_memory(Block& block) const noexcept {
  VkMemoryRequirements needs{};
  device_.vkGetBufferMemoryRequirements(device_.handle, block.buffer, &needs);
  const VkPhysicalDeviceMemoryProperties& properties = device_.adapter.memory;
  MemoryTypes types(properties, device_.adapter.info.kind, block.kind, needs.memoryTypeBits);
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  // A driver may overfill a heap and page it, so one that is full is tried last.
  for (const bool wants_room : {true, false}) {
    for (const std::uint32_t type : types.list()) {
      const auto [flags, heap] = properties.memoryTypes[type];
      const std::uint64_t heap_size = properties.memoryHeaps[heap].size;
      if (needs.size > heap_size || (reserved_in(heap) + needs.size <= heap_size) != wants_room) continue;
      const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                  .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .pNext = &addressable,
                                      .allocationSize = needs.size,
                                      .memoryTypeIndex = type};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      result = device_.vkAllocateMemory(device_.handle, &info, nullptr, &memory);
      if (result != VK_SUCCESS) continue;
      block.memory = memory;
      block.heap = heap;
      block.coherent = (flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
      return result;
    }
  }
  return result;
}

std::uint64_t Allocator::reserved_in(std::uint32_t heap) const noexcept {
  std::uint64_t bytes = 0;
  for (const Block& block : blocks_) bytes += block.heap == heap ? block.size : 0;
  return bytes;
}

void Allocator::destroy_block(const Block& block) const noexcept {
  if (block.buffer == VK_NULL_HANDLE) return;
  device_.vkDestroyBuffer(device_.handle, block.buffer, nullptr);
  device_.vkFreeMemory(device_.handle, block.memory, nullptr);
}

void Allocator::write(DeviceAddress address, std::span<const std::byte> bytes) {
  const Block& block = owning_block(address);
  std::byte* const target = block.data + (address - block.address);
  // A flush covers whole granules, so the host must first see what the device wrote beside these bytes.
  invalidate(address, bytes.size());
  if (!block.coherent) overwritten_.assign(target, target + bytes.size());
  std::memcpy(target, bytes.data(), bytes.size());
  try {
    flush(address, bytes.size());
  } catch (...) {
    std::ranges::copy(overwritten_, target);
    throw;
  }
}

void Allocator::make_visible(PFN_vkFlushMappedMemoryRanges call, DeviceAddress address, std::uint64_t size) {
  queue_.throw_if_closed();
  const Block& block = owning_block(address);
  if (block.coherent || size == 0) return;
  const std::uint64_t first = (address - block.address) / granule * granule;
  const VkMappedMemoryRange range{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                  .memory = block.memory,
                                  .offset = first,
                                  .size = round_up(address - block.address + size, granule) - first};
  check(call(device_.handle, 1, &range), "synchronise host memory");
}

}  // namespace throng::detail
