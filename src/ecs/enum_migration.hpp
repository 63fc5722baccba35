#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "throng/core/schema.hpp"
#include "throng/ecs/snapshot.hpp"

namespace throng::detail::ecs {

/// Turns values of one version of an enum into those of another, by the names of their enumerators, or of their bits.
/// Values are as `Schema::Enumerator` has them.
class EnumMigration {
 public:
  /// The options must outlive it.
  EnumMigration(Schema from, Schema to, const LoadOptions& options);

  /// Empty if the user has dropped the value, unless it is made of flags. Throws if it has no sure meaning; `path`
  /// names the field that holds it.
  [[nodiscard]] std::optional<std::int64_t> convert(std::int64_t value, const std::string& path);

 private:
  /// What has become of the names that one number had.
  struct Fate {
    std::string key;  ///< As load options name it: "Gear.sword", or "Gear.12" for a number with no name.
    bool named = false;
    bool told = false;  ///< The options speak of it.
    std::optional<std::int64_t> value;
  };

  [[nodiscard]] Fate fate_of(std::int64_t value) const;
  void follow_name(const std::string& name, Fate& fate) const;
  [[nodiscard]] std::optional<std::int64_t> decide(std::int64_t value, const std::string& path) const;
  /// Empty unless each of its bits is a flag that is still one, or was dropped. `obstacle` is then the first that is
  /// not.
  [[nodiscard]] std::optional<std::int64_t> by_bits(std::int64_t value, Fate& obstacle) const;
  /// Whether a number that is not made of names can only mean what it meant.
  [[nodiscard]] bool keeps_meaning(std::int64_t value) const;

  Schema from_;
  Schema to_;
  const LoadOptions* options_;
  std::map<std::int64_t, std::optional<std::int64_t>> known_;
};

}  // namespace throng::detail::ecs
