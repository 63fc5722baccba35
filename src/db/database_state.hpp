#pragma once

#include <map>
#include <memory>
#include <vector>

#include "throng/db/database.hpp"

#include "db/table_core.hpp"

namespace throng::detail {

struct DatabaseState {
  std::shared_ptr<Context> shared_context;
  Context& context = *shared_context;
  DatabaseOptions options;
  std::vector<std::unique_ptr<TableCore>> tables;
  std::map<std::string_view, TableCore*> by_name;
};

}  // namespace throng::detail
