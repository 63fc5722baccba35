#include "inspect/plot.hpp"

#include <algorithm>
#include <cmath>

#include "inspect/widgets.hpp"

namespace throng::apps {

void Series::push(float value) {
  std::ranges::rotate(values, values.begin() + 1);
  values.back() = value;
}

float peak_of(std::span<const Series> stack) {
  float peak = 0;
  for (std::size_t frame = 0; frame < Series::frames; ++frame) {
    float sum = 0;
    for (const Series& series : stack) sum += series.values[frame];
    peak = std::max(peak, sum);
  }
  return peak;
}

void titled_plot(const Caption& caption, std::span<const Series> stack, float height) {
  const float room = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(caption.title).x - ImGui::GetFontSize();
  const Label with_peak("{}, peak {}", caption.figure, caption.peak != nullptr ? caption.peak : "");
  ImGui::TextUnformatted(caption.title);
  right_aligned_text(caption.peak != nullptr && ImGui::CalcTextSize(with_peak).x < room ? with_peak : caption.figure);
  const ImVec2 size(ImGui::GetContentRegionAvail().x, std::floor(height - ImGui::GetTextLineHeightWithSpacing()));
  ImGui::Dummy(size);
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg));
  const float peak = peak_of(stack);
  if (peak <= 0) return;

  const float scale = 0.92f * size.y / peak;
  const auto edge = [&](std::size_t frame) { return low.x + size.x * static_cast<float>(frame) / Series::frames; };
  for (std::size_t frame = 0; frame < Series::frames; ++frame) {
    float bottom = high.y;
    for (const Series& series : stack) {
      if (series.values[frame] <= 0) continue;
      // A lone series shows every frame in which anything happened, however little.
      const float top = bottom - std::max(series.values[frame] * scale, stack.size() == 1 ? 1.0f : 0.0f);
      list.AddRectFilled({edge(frame), top}, {edge(frame + 1), bottom}, series.colour);
      bottom = top;
    }
  }
}

}  // namespace throng::apps
