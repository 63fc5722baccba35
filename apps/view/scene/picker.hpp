#pragma once

#include <cstdint>
#include <optional>

#include "throng/db/database.hpp"

#include "render/renderer.hpp"

namespace throng::apps {

/// The last clicked pixel and who was found there, as a row of the table "picks".
struct Pick {
  glm::uvec2 pixel{0};
  std::int32_t character = -1;  ///< The row in the crowd that the GPU found there, or -1.
};
THRONG_FIELDS(Pick, pixel, character);

/// Finds the character under a pixel without waiting. The GPU draws that pixel again with rows for colours and stores
/// it in a table, and the answer comes back as any other does.
class Picker {
 public:
  Picker(Context& context, Database& database);

  /// Replaces any question that is still open.
  void ask(Renderer& renderer, const Shot& shot, VkExtent2D size, glm::uvec2 pixel);
  /// Call it in each frame, before `ask`. Gives each answer once.
  [[nodiscard]] std::optional<Pick> take_answer();

 private:
  void request();

  Table<Pick>& picks_;
  Row row_;
  Buffer seen_;
  Compute<glm::uvec2> store_;
  Pick answer_;
  std::optional<Request> request_;
  Reader reader_;
};

}  // namespace throng::apps
