#pragma once

#include <map>
#include <memory>
#include <vector>

#include "throng/db/database.hpp"

#include "db/table_core.hpp"

namespace throng::detail {

/// What a `Database` holds: its context and its tables.
struct DatabaseState {
  std::shared_ptr<Context> shared_context;
  Context& context = *shared_context;
  DatabaseOptions options;
  std::vector<std::unique_ptr<TableCore>> tables;
  std::map<std::string_view, TableCore*> by_name;
  /// What refers to the database or its tables, and may outlive them, watches this through a weak pointer.
  std::shared_ptr<const void> lifetime = std::make_shared<bool>();
};

}  // namespace throng::detail
