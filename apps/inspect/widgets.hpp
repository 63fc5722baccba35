#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

// Not fmt/core.h: Clang 19 mangles what `format_to_n` calls otherwise than a libfmt that GCC built.
#include <fmt/format.h>
#include <imgui.h>

#include "throng/core/function_ref.hpp"

namespace throng::apps {

/// One colour for each processor, wherever the inspector shows that it is ahead or that it sent something.
inline constexpr ImU32 cpu_colour = IM_COL32(86, 180, 233, 255);
inline constexpr ImU32 gpu_colour = IM_COL32(240, 168, 48, 255);
inline constexpr ImU32 error_colour = IM_COL32(255, 99, 88, 255);

/// Formats a line of text for ImGui without allocating. What does not fit is cut off.
class Label {
 public:
  template <class... Values>
  explicit Label(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to_n(text_.data(), text_.size() - 1, format, std::forward<Values>(values)...);
  }

  operator const char*() const noexcept { return text_.data(); }

 private:
  std::array<char, 128> text_{};
};

/// Such as "12.3 KiB".
[[nodiscard]] Label bytes_label(double bytes);

void coloured_text(ImU32 colour, const char* text);
/// Text at the right end of the last item's line.
void right_aligned_text(const char* text, ImU32 colour = ImGui::GetColorU32(ImGuiCol_TextDisabled));
/// Says, at the right end of the line, which processor has values that the other lacks.
void show_side_ahead(std::uint64_t gpu_bytes, bool gpu_ahead, bool cpu_ahead);
/// A dimmed title, with a rule under it.
void heading(const char* title);

/// A scrolling grid of `count` numbered cells, of which only those in view are asked for their `number_of`.
/// Returns the position of the one that was clicked.
[[nodiscard]] std::optional<std::size_t> choose_number(std::size_t count, std::optional<std::uint32_t> chosen,
                                                       FunctionRef<std::uint32_t(std::size_t)> number_of);

}  // namespace throng::apps
