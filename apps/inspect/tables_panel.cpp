#include "inspect/tables_panel.hpp"

#include "inspect/widgets.hpp"

namespace throng::apps {

bool TablesPanel::draw() {
  draw_tables();
  if (table_ == nullptr) return false;
  draw_rows();
  if (!table_->contains(row_)) return false;

  heading(Label("ROW #{}", row_.index));
  return value_->draw(
      [&](Reader& reader, std::span<std::byte> target) {
        return reader.request_bytes(*table_, row_, {0, table_->schema().size()}, target);
      },
      [&](std::uint32_t offset, std::span<const std::byte> bytes) { table_->patch_bytes(row_, offset, bytes); });
}

void TablesPanel::draw_tables() {
  heading("TABLES");
  for (AnyTable* table : database_.tables()) {
    ImGui::PushID(table);
    if (ImGui::Selectable(table->name().c_str(), table == table_) || table_ == nullptr) {
      table_ = table;
      rows_ = table->rows();
      choose(rows_.empty() ? Row{} : rows_.front());
    }
    right_aligned_text(Label("{} {}", table->size(), table->size() == 1 ? "row" : "rows"));
    ImGui::Indent();
    ImGui::TextDisabled("%s", table->schema().name().c_str());
    const TableMemory memory = table->memory();
    show_side_ahead(memory.gpu_bytes, memory.gpu_ahead > 0, memory.cpu_ahead > 0);
    ImGui::Unindent();
    ImGui::PopID();
  }
}

void TablesPanel::draw_rows() {
  heading("ROWS");
  bool stale = rows_.size() != table_->size();
  const auto clicked =
      choose_number(rows_.size(), row_ ? std::optional(row_.index) : std::nullopt, [&](std::size_t at) {
        stale = stale || !table_->contains(rows_[at]);
        return rows_[at].index;
      });
  if (clicked) choose(rows_[*clicked]);
  if (stale) rows_ = table_->rows();
}

void TablesPanel::choose(Row row) {
  row_ = row;
  value_.emplace(context_, table_->schema());
}

}  // namespace throng::apps
