#include "inspect/live_value.hpp"

#include <optional>
#include <utility>

#include "throng/core/error.hpp"

#include "inspect/fields.hpp"
#include "inspect/widgets.hpp"

namespace throng::apps {

LiveValue::LiveValue(Context& context, Schema schema)
    : schema_(std::move(schema)), bytes_(schema_.size()), reader_(context) {}

bool LiveValue::draw(Ask ask, Patch patch) {
  const RequestStatus status = reader_.status(first_);
  answered_ = answered_ || status == RequestStatus::delivered;
  if (!answered_) ImGui::TextDisabled("Reading...");
  const bool edited = answered_ && edit(patch);
  const Request request = ask(reader_, bytes_);
  if (status != RequestStatus::pending) first_ = request;
  return edited;
}

bool LiveValue::edit(Patch patch) {
  const std::optional<ByteRange> range = edit_fields(schema_, bytes_);
  if (range) {
    // The answers that are on their way are from before the edit, and would seem to undo it.
    reader_.cancel_all();
    try {
      patch(range->offset, std::span(bytes_).subspan(range->offset, range->size));
      refusal_.clear();
    } catch (const Error& error) {
      refusal_ = error.what();
    }
  }
  if (!refusal_.empty()) coloured_text(error_colour, refusal_.c_str());
  return range && refusal_.empty();
}

}  // namespace throng::apps
