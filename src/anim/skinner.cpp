#include "throng/anim/skinner.hpp"

#include <algorithm>

#include "throng/gpu/buffer.hpp"
#include "throng/mirror/transfer.hpp"

#include "anim/crowd_state.hpp"
#include "core/fail.hpp"

namespace throng {
namespace detail {
namespace {

constexpr std::uint32_t skin_group_size = 128;

/// `ThrongSkinnedView`.
struct SkinnedViewWords {
  std::uint32_t count;
  std::uint32_t vertex_count;
  DeviceAddress rows;
  std::uint32_t page_shift;
  std::uint32_t row_bytes;
};

/// As skin.comp declares it.
struct SkinPush {
  RigView rig;
  SkinnedView result;
  DeviceAddress list;
  std::uint32_t batch;
  std::uint32_t groups_a_batch;
};

/// Rows start on cache lines, so that no line of the result is written in parts.
std::uint32_t skinned_row_bytes(std::uint32_t vertices) { return round_up(std::max(vertices, 1u) * 24, 128); }

/// Smaller where a vertex's loops are long, to stay under some drivers' limit on iterations.
std::uint32_t choose_skin_batch(const RigData& rig) {
  std::uint32_t iterations = 1;
  for (const PartRecord& part : rig.meshes.records)
    iterations = std::max(iterations, part.morph_targets + part.influence_sets);
  return std::clamp(16'384 / iterations, 1u, max_batch);
}

}  // namespace

struct SkinnerState {
  SkinnerState(CrowdState& owner, RigId id, const RigData& data)
      : crowd(owner),
        rig(id),
        pipeline(owner.passes.skin()),
        vertex_count(data.meshes.vertex_count),
        batch(choose_skin_batch(data)),
        results(owner.context,
                result_options("the skinned vertices of " + data.subject, skinned_row_bytes(vertex_count))) {}

  void choose(std::span<const Character> characters) {
    chosen.clear();
    for (const Character character : characters) {
      const auto [herd, row] = crowd.member(character);
      if (character.rig != rig) {
        fail(ErrorCode::invalid_argument, "{}: character {} of the list has another rig; use a skinner for each",
             results.name(), chosen.size());
      }
      if (!herd.is_posed(row)) {
        fail(ErrorCode::invalid_state, "{}: character {} of the list has no pose yet; call Crowd::pose after spawning",
             results.name(), chosen.size());
      }
      chosen.push_back(character.row);
    }
  }

  /// Pages are kept when the list shrinks, since lists of what is visible swing from frame to frame.
  void make_room() {
    const std::uint32_t had = count_of(results.resident_pages());
    try {
      for (std::uint32_t page = had; page < divide_up(count_of(chosen), results.page_rows()); ++page)
        results.add_page(page);
    } catch (...) {
      while (results.resident_pages().size() > had)
        results.remove_page(*results.find_page(results.resident_pages().back()));
      throw;
    }
  }

  void upload_list() {
    if (chosen == listed) return;
    listed.clear();
    const std::span<const std::byte> bytes = std::as_bytes(std::span(chosen));
    if (!list || list->size() < bytes.size()) {
      list = Buffer(crowd.context, {.name = results.name(), .size = std::bit_ceil(bytes.size())});
    }
    upload(*list, bytes);
    listed = chosen;
  }

  [[nodiscard]] SkinnedView view(std::uint32_t characters) const {
    return std::bit_cast<SkinnedView>(
        SkinnedViewWords{characters, vertex_count, results.address(), results.page_shift(), results.row_bytes()});
  }

  void dispatch(const Herd& herd) {
    uses.assign(herd.uses().begin(), herd.uses().end());
    uses.insert(uses.end(), {list->use(Access::read), results.use(Access::write)});
    const SkinPush push{herd.view(), view(count_of(chosen)), list->address(), batch,
                        divide_up(vertex_count, skin_group_size)};
    pipeline.dispatch(
        {.groups = divide_up(count_of(chosen), batch) * push.groups_a_batch, .push = bytes_of(push), .uses = uses});
  }

  CrowdState& crowd;
  RigId rig;
  const Pipeline& pipeline;
  std::uint32_t vertex_count;
  std::uint32_t batch;
  Mirror results;
  std::uint32_t count = 0;
  std::optional<Buffer> list;
  std::vector<std::uint32_t> listed;  ///< What `list` holds.
  std::vector<std::uint32_t> chosen;  ///< This and `uses` are kept for their memory alone.
  std::vector<Use> uses;
};

}  // namespace detail

Skinner::Skinner(Crowd& crowd, RigId rig)
    : state_(std::make_unique<detail::SkinnerState>(detail::state_of(crowd), rig, detail::data_of(crowd.rig(rig)))) {}
Skinner::Skinner(Skinner&&) noexcept = default;
Skinner& Skinner::operator=(Skinner&&) noexcept = default;
Skinner::~Skinner() = default;

void Skinner::skin(std::span<const Character> characters) {
  const detail::Herd& herd = state_->crowd.herd(state_->rig);
  state_->choose(characters);
  if (!characters.empty()) {
    state_->make_room();
    state_->upload_list();
    state_->dispatch(herd);
  }
  state_->count = detail::count_of(characters);
}

SkinnedView Skinner::view() const { return state_->view(state_->count); }
Use Skinner::use() const noexcept { return state_->results.use(Access::read); }

Vertices Skinner::read(std::uint32_t index) {
  if (index >= state_->count) {
    detail::fail(ErrorCode::out_of_range, "{}: there is no character {} in a list of {}", state_->results.name(), index,
                 state_->count);
  }
  const std::size_t count = state_->vertex_count;
  std::vector<float> floats(6 * count);
  state_->results.read_now(index, 0, std::as_writable_bytes(std::span(floats)));
  Vertices vertices;
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    const float* head = &floats[4 * vertex];
    const float* tail = &floats[4 * count + 2 * vertex];
    vertices.positions.emplace_back(head[0], head[1], head[2]);
    vertices.normals.emplace_back(head[3], tail[0], tail[1]);
  }
  return vertices;
}

}  // namespace throng
