#pragma once

#include <memory>
#include <vector>

#include "throng/kernel/array.hpp"

#include "ecs/extension/world_access.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail::kernel {

/// Says that the CPU has written the first `rows` rows of the mirror, or those of them that are resident.
void mark_rows(Mirror& mirror, std::uint32_t rows) noexcept;

/// Saves and restores an array with its world's snapshots.
class ArrayAttachment final : public Attachment {
 public:
  ArrayAttachment(ArrayState& array, const Schema& element);

  [[nodiscard]] Content save(bool for_hash) override;
  [[nodiscard]] std::unique_ptr<Restoration> prepare(const Content& content) override;

 private:
  ArrayState& array_;
};

/// The data behind a `SharedArray`: a mirror whose pages are all resident. It is on the CPU alone until a kernel on the
/// GPU takes it.
struct ArrayState {
  ArrayState(ecs::WorldAccess& owner, std::string_view name, std::uint32_t count, const Schema& element);

  /// Writes whole units of the mirror from `offset` in an element on, across elements and pages.
  void write(std::uint32_t index, std::uint32_t offset, std::span<const std::byte> bytes) noexcept;
  void fill(std::span<const std::byte> value) noexcept;

  /// Throws if it has ended.
  [[nodiscard]] ecs::WorldAccess& living_world() const;

  ecs::WorldAccess& world;
  std::shared_ptr<Context> context;  ///< The mirror needs it, and may outlive the world.
  Schema schema;
  std::uint32_t size;
  Mirror mirror;
  std::vector<std::byte*> pages;
  ArrayAttachment attachment;
};

}  // namespace throng::detail::kernel
