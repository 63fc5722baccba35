#include "inspect/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace throng::apps {

Label bytes_label(double bytes) {
  if (bytes < 1024) return Label("{:.0f} B", bytes);
  const int power = static_cast<int>(std::log2(bytes)) / 10;
  return Label("{:.1f} {}iB", std::ldexp(bytes, -10 * power), "KMGTPE"[power - 1]);
}

void coloured_text(ImU32 colour, const char* text) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%s", text);
  ImGui::PopStyleColor();
}

void right_aligned_text(const char* text, ImU32 colour) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text).x, 0.0f));
  ImGui::TextColored(ImColor(colour), "%s", text);
}

void show_side_ahead(std::uint64_t gpu_bytes, bool gpu_ahead, bool cpu_ahead) {
  if (gpu_ahead) {
    right_aligned_text(cpu_ahead ? "both ahead" : "GPU ahead", gpu_colour);
  } else if (cpu_ahead) {
    right_aligned_text("CPU ahead", cpu_colour);
  } else {
    right_aligned_text(gpu_bytes > 0 ? "in step" : "CPU only");
  }
  if (gpu_bytes > 0 && ImGui::IsItemHovered()) {
    ImGui::SetTooltip("%s on the GPU", static_cast<const char*>(bytes_label(static_cast<double>(gpu_bytes))));
  }
}

void heading(const char* title) {
  ImGui::Spacing();
  ImGui::TextDisabled("%s", title);
  ImGui::Separator();
}

std::optional<std::size_t> choose_number(std::size_t count, std::optional<std::uint32_t> chosen,
                                         FunctionRef<std::uint32_t(std::size_t)> number_of) {
  constexpr std::size_t columns = 5;
  constexpr std::size_t most_lines = 3;
  const std::size_t lines = (count + columns - 1) / columns;
  const float line_height = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
  const ImVec2 size(0, line_height * static_cast<float>(std::min(lines, most_lines)) + 2);
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame |
                                    ImGuiTableFlags_BordersOuter | ImGuiTableFlags_PadOuterX;
  if (count == 0 || !ImGui::BeginTable("numbers", columns, flags, size)) return std::nullopt;

  std::optional<std::size_t> clicked;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(lines), line_height);
  while (clipper.Step()) {
    const std::size_t end = std::min(columns * static_cast<std::size_t>(clipper.DisplayEnd), count);
    for (std::size_t cell = columns * static_cast<std::size_t>(clipper.DisplayStart); cell < end; ++cell) {
      if (cell % columns == 0) ImGui::TableNextRow();
      ImGui::TableSetColumnIndex(static_cast<int>(cell % columns));
      const std::uint32_t number = number_of(cell);
      if (ImGui::Selectable(Label("#{}", number), number == chosen)) clicked = cell;
    }
  }
  ImGui::EndTable();
  return clicked;
}

}  // namespace throng::apps
