#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "throng/core/schema.hpp"
#include "throng/ecs/snapshot.hpp"

#include "ecs/schema/enum_migration.hpp"

namespace throng::detail::ecs {

/// Converts saved values of a type to its present layout, matching fields and enumerators by name. The constructor
/// plans the copies once, and `apply` makes them for any number of values.
class Migration {
 public:
  /// Throws if a saved field has no place in `to` and the options, which must outlive this, do not drop it. Errors call
  /// a value `subject`.
  Migration(const Schema& from, const Schema& to, const LoadOptions& options, const std::string& subject);

  /// Makes `count` values, each from `initial` and a saved one. Throws for one that its new type cannot hold.
  void apply(std::byte* to, const std::byte* from, std::size_t count, std::span<const std::byte> initial);

 private:
  /// A part of a saved value and the part that it becomes.
  struct Part {
    Schema from;
    Schema to;
    std::uint32_t from_offset = 0;
    std::uint32_t to_offset = 0;
    std::string path;  ///< From the whole value, for errors.
    std::string key;   ///< As load options name it.
  };
  /// How one part is converted: copied if it is the `same`, and otherwise as a number or an enum.
  struct Step {
    Part part;
    bool same = false;
    std::optional<std::size_t> enumeration;  ///< In `enumerations_`.
  };

  void plan(const Part& part);
  void plan_number(const Part& part);
  void plan_elements(const Part& part);
  void plan_fields(const Part& part);
  void convert(const Step& step, std::byte* to, const std::byte* from);

  const LoadOptions* options_;
  std::uint32_t from_size_;
  std::vector<Step> steps_;
  std::vector<EnumMigration> enumerations_;
};

}  // namespace throng::detail::ecs
