#include "cli/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/core.h>

namespace throng::apps {
namespace {

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

}  // namespace

std::uint32_t parse_count(std::string_view option, std::string_view text, std::uint32_t most) {
  const std::uint32_t count = read_number<std::uint32_t>(text).value_or(0);
  if (count >= 1 && count <= most) return count;
  throw UsageError(fmt::format("{} takes a whole number from 1 to {}, not '{}'", option, most, text));
}

double parse_seconds(std::string_view option, std::string_view text) {
  const std::optional<double> seconds = read_number<double>(text);
  if (seconds && std::isfinite(*seconds)) return *seconds;
  throw UsageError(fmt::format("{} takes a finite number of seconds, such as 0.25, not '{}'", option, text));
}

PictureSize parse_size(std::string_view option, std::string_view text) {
  const auto side = [](std::string_view digits) {
    const std::uint32_t pixels = read_number<std::uint32_t>(digits).value_or(0);
    return pixels <= max_picture_side ? pixels : 0;
  };
  if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
    const PictureSize size{side(text.substr(0, cross)), side(text.substr(cross + 1))};
    if (const std::uint32_t pixels = size.width * size.height; pixels >= 1 && pixels <= max_picture_pixels) return size;
  }
  throw UsageError(fmt::format("{} takes WIDTHxHEIGHT, from 1 to {} pixels a side and {} in all, not '{}'", option,
                               max_picture_side, max_picture_pixels, text));
}

std::uint32_t parse_clip(const Rig& rig, std::string_view text) {
  const std::span<const ClipInfo> clips = rig.clips();
  if (const auto index = read_number<std::uint32_t>(text); index && *index < clips.size()) return *index;
  if (const auto named = rig.find_clip(text)) return *named;

  constexpr std::size_t most_listed = 200;
  std::string choices = clips.empty() ? "it has no clips" : "choose from";
  for (std::size_t index = 0; index < std::min(clips.size(), most_listed); ++index) {
    choices += fmt::format("{} {}", index == 0 ? "" : ",", index);
    if (!clips[index].name.empty()) choices += fmt::format(" \"{}\"", clips[index].name);
  }
  if (clips.size() > most_listed) choices += " and the others that `throng info` lists";
  throw UsageError(fmt::format("{}: there is no clip '{}'; {}", rig.name(), text, choices));
}

bool has_extension(std::string_view name, std::string_view extension) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return name.size() >= extension.size() &&
         std::ranges::equal(name.substr(name.size() - extension.size()), extension, {}, lower);
}

}  // namespace throng::apps
