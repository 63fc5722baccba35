#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "throng/core/schema.hpp"

namespace throng::detail::ecs {

/// Turns values of one layout of a type into another, by the names of fields and enumerators.
class Migration {
 public:
  /// Throws if a field has become something that its old values cannot be turned into.
  Migration(const Schema& from, const Schema& to);

  /// Overwrites the fields of `to` that `from` has. Throws for a value that its new type cannot hold.
  void apply(std::byte* to, const std::byte* from) const;

 private:
  struct Step {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Schema from_type;
    Schema to_type;
    bool same = false;
    std::string path;
  };

  void plan(const Schema& from, std::uint32_t from_offset, const Schema& to, std::uint32_t to_offset,
            const std::string& path);

  std::vector<Step> steps_;
};

}  // namespace throng::detail::ecs
