#include "view/scene/picker.hpp"

namespace throng::apps {

Picker::Picker(Context& context, Database& database)
    : picks_(database.table<Pick>("picks", {.page_rows = 64})),
      row_(picks_.add({})),
      seen_(context, {.name = "the picked pixel", .size = sizeof(std::uint32_t)}),
      store_(database.compute(picks_, "row.character = int(ThrongWords(seen).at[0]) - 1;", param<glm::uvec2>("seen"))),
      reader_(context) {}

void Picker::ask(Renderer& renderer, const Shot& shot, VkExtent2D size, glm::uvec2 pixel) {
  picks_.patch(row_, &Pick::pixel, pixel);
  // A pass cannot declare a buffer, and need not here: the renderer's own commands have full barriers around them.
  renderer.identify(shot, size, pixel, seen_);
  store_.run(glm::uvec2(seen_.address(), seen_.address() >> 32));
  reader_.cancel_all();
  request();
}

void Picker::request() { request_ = reader_.request(picks_, row_, &answer_); }

std::optional<Pick> Picker::take_answer() {
  if (!request_) return std::nullopt;
  const RequestStatus status = reader_.status(*request_);
  if (status == RequestStatus::delivered) {
    request_.reset();
    return answer_;
  }
  // A request can be refused, but the row keeps the answer.
  if (status != RequestStatus::pending) request();
  return std::nullopt;
}

}  // namespace throng::apps
