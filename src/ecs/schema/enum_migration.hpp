#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "throng/core/schema.hpp"
#include "throng/ecs/snapshot.hpp"

namespace throng::detail::ecs {

/// Converts saved values of an enum to its present version, matching enumerators, or the flags that a value is made of,
/// by name. Values are as `Schema::Enumerator` has them.
class EnumMigration {
 public:
  /// The options must outlive it.
  EnumMigration(Schema from, Schema to, const LoadOptions& options)
      : from_(std::move(from)), to_(std::move(to)), options_(&options) {}

  /// Empty if the user has dropped the value, unless it is made of flags. Throws if it has no sure meaning; `path`
  /// names the field that holds it.
  [[nodiscard]] std::optional<std::int64_t> convert(std::int64_t value, const std::string& path);

 private:
  /// What one saved number becomes, going by the names that it had and by the load options.
  struct Mapping {
    std::string key;  ///< As load options name it: "Gear.sword", or "Gear.12" for a number with no name.
    bool named = false;
    bool told = false;  ///< The options speak of it.
    std::optional<std::int64_t> value;
  };

  [[nodiscard]] Mapping mapping_of(std::int64_t value) const;
  void follow_name(const std::string& name, Mapping& mapping) const;
  [[nodiscard]] std::optional<std::int64_t> decide(std::int64_t value, const std::string& path) const;
  /// Empty unless each of its bits is a flag that is still one, or was dropped. `obstacle` is then the first that is
  /// not.
  [[nodiscard]] std::optional<std::int64_t> by_bits(std::int64_t value, Mapping& obstacle) const;
  /// Whether a number that is not made of names can only mean what it meant.
  [[nodiscard]] bool keeps_meaning(std::int64_t value) const;

  Schema from_;
  Schema to_;
  const LoadOptions* options_;
  std::map<std::int64_t, std::optional<std::int64_t>> known_;
};

}  // namespace throng::detail::ecs
