#pragma once

#include <optional>
#include <vector>

#include "throng/db/database.hpp"

#include "inspect/live_value.hpp"

namespace throng::apps {

/// Lists a database's tables and their rows, and edits the row that the user chooses. It never waits for the GPU.
class TablesPanel {
 public:
  TablesPanel(Context& context, Database& database) : context_(context), database_(database) {}

  /// In the current ImGui window, inside a frame of the context. Returns whether the user changed a value.
  bool draw();

 private:
  void draw_tables();
  void draw_rows();
  void choose(Row row);

  Context& context_;
  Database& database_;
  AnyTable* table_ = nullptr;
  std::vector<Row> rows_;  // Listed again only when it is seen to be out of date.
  Row row_;
  std::optional<LiveValue> value_;
};

}  // namespace throng::apps
