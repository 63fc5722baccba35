#include "inspect/statistics_panel.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "inspect/widgets.hpp"

namespace throng::apps {
namespace {

ImU32 pass_colour(std::size_t index) {
  constexpr ImU32 colours[] = {IM_COL32(78, 201, 176, 255),  IM_COL32(230, 126, 179, 255), IM_COL32(240, 214, 96, 255),
                               IM_COL32(150, 206, 92, 255),  IM_COL32(168, 136, 240, 255), IM_COL32(236, 140, 92, 255),
                               IM_COL32(120, 214, 240, 255), IM_COL32(196, 170, 140, 255), IM_COL32(96, 138, 232, 255),
                               IM_COL32(176, 186, 200, 255), IM_COL32(200, 84, 110, 255),  IM_COL32(52, 150, 110, 255)};
  return colours[index % std::size(colours)];
}

Label time_label(float milliseconds) {
  const int decimals = milliseconds < 100 ? 1 : 0;
  return Label("{:.{}f} ms", milliseconds, milliseconds < 1 ? 3 : decimals);
}

/// Long names differ at their ends, so words are dropped from the start.
const char* end_that_fits(const char* name) {
  while (ImGui::CalcTextSize(name).x > ImGui::GetContentRegionAvail().x && std::strchr(name, ' ') != nullptr) {
    name = std::strchr(name, ' ') + 1;
  }
  return name;
}

/// For a pass that has run lately: its time when it last did, dimmed unless that was in the newest frame.
void draw_pass(const Series& pass) {
  const float side = ImGui::GetTextLineHeight();
  ImGui::TableNextColumn();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + 3}, {at.x + side - 6, at.y + side - 3}, pass.colour);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + side);
  ImGui::TextUnformatted(end_that_fits(pass.name.c_str()));
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", pass.name.c_str());
  ImGui::TableNextColumn();
  ImGui::Dummy({0, 0});
  const float latest =
      *std::ranges::find_if(pass.values.rbegin(), pass.values.rend(), [](float time) { return time > 0; });
  right_aligned_text(time_label(latest), ImGui::GetColorU32(pass.newest() > 0 ? ImGuiCol_Text : ImGuiCol_TextDisabled));
}

}  // namespace

StatisticsPanel::StatisticsPanel(Context& context)
    : context_(context),
      first_(context.statistics()),
      last_(first_),
      uploaded_{.name = "Uploaded", .colour = cpu_colour},
      read_back_{.name = "Read back", .colour = gpu_colour},
      waits_{.name = "Waits", .colour = error_colour} {
  context.set_pass_timing(true);
}

void StatisticsPanel::record() {
  const Statistics frame = context_.statistics() - last_;
  last_ = context_.statistics();
  uploaded_.push(static_cast<float>(frame.bytes_uploaded + frame.bookkeeping_bytes));
  read_back_.push(static_cast<float>(frame.bytes_read_back));
  waits_.push(static_cast<float>(frame.waits));

  for (Series& pass : passes_) pass.push(0);
  for (const PassTime& time : context_.pass_times()) {
    auto pass = std::ranges::find(passes_, time.label, &Series::name);
    if (pass == passes_.end()) {
      pass = passes_.insert(pass, {.name = std::string(time.label), .colour = pass_colour(passes_.size())});
    }
    pass->values.back() = static_cast<float>(time.seconds * 1e3);
  }
}

void StatisticsPanel::draw() const {
  const float height = ImGui::GetContentRegionAvail().y;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0.5f * ImGui::GetFontSize(), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 3});
  if (ImGui::BeginTable("statistics", 3)) {
    for (const float share : {1.0f, 1.0f, 1.2f}) ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, share);
    ImGui::TableNextColumn();
    draw_traffic(height);
    ImGui::TableNextColumn();
    float total = 0;
    for (const Series& pass : passes_) total += pass.newest();
    titled_plot({"GPU time", time_label(total), time_label(peak_of(passes_))}, passes_, height);
    ImGui::TableNextColumn();
    draw_legend(height);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar(2);
}

void StatisticsPanel::draw_traffic(float height) const {
  const float each = (height - 2 * ImGui::GetStyle().ItemSpacing.y) / 3;
  for (const Series* bytes : {&uploaded_, &read_back_}) {
    titled_plot({bytes->name.c_str(), bytes_label(bytes->newest()), bytes_label(peak_of({bytes, 1}))}, {bytes, 1},
                each);
  }
  titled_plot({waits_.name.c_str(), Label("{} so far", last_.waits - first_.waits)}, {&waits_, 1}, each);
}

void StatisticsPanel::draw_legend(float height) const {
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {3, 1});
  if (ImGui::BeginTable("passes", 2, ImGuiTableFlags_ScrollY, {0, height})) {
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("time", ImGuiTableColumnFlags_WidthFixed, ImGui::CalcTextSize("000.00 ms").x);
    for (const Series& pass : passes_) {
      if (peak_of({&pass, 1}) > 0) draw_pass(pass);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

}  // namespace throng::apps
