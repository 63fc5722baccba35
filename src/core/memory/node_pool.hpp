#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>
#include <utility>

namespace throng::detail {

/// A free-list allocator for the nodes of `std::pmr` maps and sets, so that a container of steady size never reaches
/// the heap. Larger allocations go straight to the heap. It stands in for `std::pmr::unsynchronized_pool_resource`,
/// which in GCC 12 crashes when the heap fails.
class NodePool final : public std::pmr::memory_resource {
  struct Node {
    alignas(std::max_align_t) Node* next;
    std::byte room[80];
  };

  static bool fits(std::size_t bytes, std::size_t alignment) {
    return bytes <= sizeof(Node) && alignment <= alignof(Node);
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (!fits(bytes, alignment)) return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    if (free_ == nullptr) return fresh_.allocate(sizeof(Node), alignof(Node));
    return std::exchange(free_, free_->next);
  }

  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    if (!fits(bytes, alignment)) return std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
    Node* node = new (memory) Node;
    node->next = std::exchange(free_, node);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::monotonic_buffer_resource fresh_{256 * sizeof(Node), std::pmr::new_delete_resource()};
  Node* free_ = nullptr;
};

}  // namespace throng::detail
