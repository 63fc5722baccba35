#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "throng/gpu/pipeline.hpp"

#include "anim/rig_data.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail {

/// The most characters that a workgroup of either shader takes.
inline constexpr std::uint32_t max_batch = 16;

/// How pose.comp shares out one rig's characters.
struct PosePlan {
  const Pipeline* pipeline = nullptr;
  std::uint32_t abreast = 1;
  std::uint32_t batch = 1;
};

/// A crowd's pipelines, each made when it is first needed. Rigs of similar size share one.
class Passes {
 public:
  explicit Passes(Context& context) : context_(context) {}

  /// With `hands_over`, for characters whose layers may have outgoing clips.
  [[nodiscard]] PosePlan pose(const RigData& rig, bool hands_over);
  /// `format` is the flags of `ThrongSkinnedView`.
  [[nodiscard]] const Pipeline& skin(std::uint32_t format);
  [[nodiscard]] const Pipeline& cull();
  [[nodiscard]] const Pipeline& seat();
  [[nodiscard]] const Pipeline& nodes();

 private:
  const Pipeline& pipeline(const std::string& name, std::span<const std::uint32_t> spirv,
                           const std::vector<std::uint32_t>& constants = {});

  Context& context_;
  std::map<std::pair<std::string, std::vector<std::uint32_t>>, Pipeline> pipelines_;  // By name and constants.
};

/// For a mirror that holds what a pass produces.
[[nodiscard]] MirrorOptions result_options(std::string name, std::uint32_t row_bytes);
/// Gives such a mirror pages for its first `rows` rows, or throws and leaves it as it was.
void add_result_pages(Context& context, Mirror& results, std::uint32_t rows);

}  // namespace throng::detail
