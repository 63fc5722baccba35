#include "inspect/fields.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include <imgui.h>

#include "inspect/widgets.hpp"

namespace throng::apps {
namespace {

/// Calls `visit` with a zero of the scalar's C++ type, and with ImGui's name for that type.
template <class Visit>
void visit_scalar(Scalar type, const Visit& visit) {
  switch (type) {
    case Scalar::int8:
      return visit(std::int8_t{}, ImGuiDataType_S8);
    case Scalar::bool8:
    case Scalar::uint8:
      return visit(std::uint8_t{}, ImGuiDataType_U8);
    case Scalar::int16:
      return visit(std::int16_t{}, ImGuiDataType_S16);
    case Scalar::uint16:
      return visit(std::uint16_t{}, ImGuiDataType_U16);
    case Scalar::int32:
      return visit(std::int32_t{}, ImGuiDataType_S32);
    case Scalar::boolean:
    case Scalar::uint32:
      return visit(std::uint32_t{}, ImGuiDataType_U32);
    case Scalar::int64:
      return visit(std::int64_t{}, ImGuiDataType_S64);
    case Scalar::uint64:
      return visit(std::uint64_t{}, ImGuiDataType_U64);
    case Scalar::float32:
      return visit(float{}, ImGuiDataType_Float);
    case Scalar::float64:
      return visit(double{}, ImGuiDataType_Double);
  }
}

/// Walks a schema, and fills a table of two columns with names and editors.
class FieldEditor {
 public:
  explicit FieldEditor(std::span<std::byte> value) : value_(value) {}

  [[nodiscard]] std::optional<ByteRange> changed() const { return changed_; }

  void members(const Schema& structure, std::uint32_t offset) {
    for (const Schema::Member& member : structure.members()) {
      field(member.name.c_str(), member.type, offset + member.offset);
    }
  }

  void field(const char* name, const Schema& type, std::uint32_t offset) {
    ImGui::PushID(name);
    switch (type.kind()) {
      case Schema::Kind::scalar:
        lanes(name, type, type.scalar_type(), 1, offset);
        break;
      case Schema::Kind::vector:
        lanes(name, type, type.scalar_type(), type.count(), offset);
        break;
      case Schema::Kind::quaternion:
        lanes(name, type, type.scalar_type(), 4, offset);
        break;
      case Schema::Kind::handle:
        lanes(name, type, Scalar::uint32, 2, offset);
        break;
      case Schema::Kind::enumeration:
        leaf(name, type);
        enumeration(type, offset);
        break;
      case Schema::Kind::matrix:
      case Schema::Kind::array:
        if (!branch(name, type.name().c_str(), type.count() <= 4)) break;
        elements(type.element(), offset, 0, type.count());
        ImGui::TreePop();
        break;
      case Schema::Kind::structure:
        if (!branch(name, type.name().c_str(), true)) break;
        members(type, offset);
        ImGui::TreePop();
        break;
    }
    ImGui::PopID();
  }

 private:
  static void start_row() {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
  }

  static void leaf(const char* name, const Schema& type) {
    start_row();
    ImGui::TextUnformatted(name);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s %s", type.name().c_str(), name);
    ImGui::TableNextColumn();
  }

  static bool branch(const char* name, const char* note, bool starts_open) {
    start_row();
    const bool open = ImGui::TreeNodeEx(name, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0, "%s", name);
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", note);
    return open;
  }

  /// A long array is folded into ranges of ranges, so that a frame costs what is open and not what exists.
  void elements(const Schema& element, std::uint32_t offset, std::uint32_t first, std::uint32_t end) {
    constexpr std::uint32_t most_shown = 100;
    std::uint32_t stride = 1;
    while (end - first > stride * most_shown) stride *= most_shown;
    for (std::uint32_t index = first; index < end; index += stride) {
      const std::uint32_t stop = std::min(index + stride, end);
      if (stride == 1) {
        field(Label("[{}]", index), element, offset + index * element.size());
      } else if (branch(Label("[{} to {}]", index, stop - 1), "", false)) {
        elements(element, offset, index, stop);
        ImGui::TreePop();
      }
    }
  }

  void lanes(const char* name, const Schema& type, Scalar scalar, std::uint32_t count, std::uint32_t offset) {
    constexpr float gap = 3;
    leaf(name, type);
    const float width = std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count)) - gap;
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      if (lane > 0) ImGui::SameLine(0, gap);
      ImGui::PushID(static_cast<int>(lane));
      ImGui::SetNextItemWidth(width);
      number(scalar, offset + lane * (type.size() / count));
      ImGui::PopID();
    }
  }

  void number(Scalar scalar, std::uint32_t offset) {
    if (scalar == Scalar::boolean) return checkbox<std::uint32_t>(offset);
    if (scalar == Scalar::bool8) return checkbox<std::uint8_t>(offset);
    visit_scalar(scalar, [&]<class T>(T, ImGuiDataType type) {
      constexpr bool real = std::is_floating_point_v<T>;
      T number = load<T>(offset);
      if (ImGui::DragScalar("##number", type, &number, real ? 0.01f : 0.1f, nullptr, nullptr, real ? "%.4g" : nullptr,
                            ImGuiSliderFlags_NoRoundToFormat) &&
          std::isfinite(number)) {
        store(offset, number);
      }
    });
  }

  template <class T>
  void checkbox(std::uint32_t offset) {
    bool on = load<T>(offset) != 0;
    if (ImGui::Checkbox("##on", &on)) store(offset, static_cast<T>(on));
  }

  void enumeration(const Schema& type, std::uint32_t offset) {
    visit_scalar(type.scalar_type(), [&]<class T>(T, ImGuiDataType) {
      const T number = load<T>(offset);
      const auto value_of = [](const Schema::Enumerator& item) { return static_cast<T>(item.value); };
      const auto named = std::ranges::find(type.enumerators(), number, value_of);
      ImGui::SetNextItemWidth(-1);
      const Label shown = named == type.enumerators().end() ? Label("{}", number) : Label("{}", named->name);
      if (!ImGui::BeginCombo("##choice", shown)) return;
      for (const Schema::Enumerator& item : type.enumerators()) {
        if (ImGui::Selectable(item.name.c_str(), value_of(item) == number)) store(offset, value_of(item));
      }
      ImGui::EndCombo();
    });
  }

  template <class T>
  [[nodiscard]] T load(std::uint32_t offset) const {
    T number;
    std::memcpy(&number, value_.data() + offset, sizeof(T));
    return number;
  }

  template <class T>
  void store(std::uint32_t offset, T number) {
    std::memcpy(value_.data() + offset, &number, sizeof(T));
    changed_ = {offset, sizeof(T)};
  }

  std::span<std::byte> value_;
  std::optional<ByteRange> changed_;
};

}  // namespace

std::optional<ByteRange> edit_fields(const Schema& schema, std::span<std::byte> value) {
  if (!ImGui::BeginTable("fields", 2)) return std::nullopt;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 1);
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 2.5f);
  FieldEditor editor(value);
  if (schema.kind() == Schema::Kind::structure) {
    editor.members(schema, 0);
  } else {
    editor.field("value", schema, 0);
  }
  ImGui::EndTable();
  return editor.changed();
}

}  // namespace throng::apps
