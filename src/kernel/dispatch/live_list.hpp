#pragma once

#include <vector>

#include "ecs/extension/world_access.hpp"
#include "mirror/uploaded_words.hpp"

namespace throng::detail::kernel {

/// A system's work list for when some of its rows are ahead on the device, so that the host's list has only bounds. The
/// device makes it from that list and the true sizes, after each sync point that it has applied.
class LiveList {
 public:
  /// What stands just before the items.
  struct Header {
    std::uint32_t group_counts[3];  ///< For `Dispatch::groups_at`.
    std::uint32_t groups;
    std::uint32_t rows;
    std::uint32_t items;
    std::uint32_t unused;
    std::uint32_t shift;  ///< As in system.glsl's `ThrongWork`.
  };
  /// The host's list.
  struct Source {
    std::span<ecs::Archetype* const> archetypes;
    const UploadedWords& words;
    std::uint32_t version = 0;
    std::uint32_t items = 0;
    std::uint32_t item_words = 0;
    std::uint32_t numbers = 0;
  };

  /// Records the pass that makes it, unless it is up to date.
  void update(ecs::Coherence& coherence, const Source& source);

  [[nodiscard]] DeviceAddress header() const noexcept { return buffer_->address(); }
  [[nodiscard]] DeviceAddress items() const noexcept { return header() + sizeof(Header); }
  [[nodiscard]] Use use() const noexcept { return buffer_->use(Access::read); }

 private:
  void list_stretches(ecs::Coherence& coherence, std::span<ecs::Archetype* const> archetypes);

  UploadedWords stretches_{"archetypes of a work list"};
  std::optional<Buffer> buffer_;
  const Pipeline* pipeline_ = nullptr;
  std::uint32_t source_version_ = 0;
  std::uint64_t rows_version_ = 0;
};

}  // namespace throng::detail::kernel
