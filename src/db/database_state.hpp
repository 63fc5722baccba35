#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "throng/db/database.hpp"
#include "throng/gpu/buffer.hpp"

#include "db/table_core.hpp"

namespace throng::detail {

/// What a checked accessor was doing when it found no row; table.glsl's `kind`.
enum class BadAccess : std::uint32_t { none, read, write, element, run };

struct DatabaseState {
  /// In checked mode, throws the first bad access since the last call. `culprit` starts the message.
  void throw_bad_access(std::string_view culprit);

  Context& context;
  DatabaseOptions options;
  std::optional<Buffer> bad_access;  ///< Only in checked mode.
  std::vector<std::unique_ptr<TableCore>> tables;
  std::map<std::string_view, TableCore*> by_name;
};

}  // namespace throng::detail
