#include "core/schema/layout_stamp.hpp"

namespace throng::detail {

LayoutStamp& LayoutStamp::add(std::uint64_t number) noexcept {
  for (int shift = 0; shift < 64; shift += 8) {
    hash_ = (hash_ ^ static_cast<std::uint8_t>(number >> shift)) * 16777619u;
  }
  return *this;
}

LayoutStamp& LayoutStamp::add(std::string_view text) noexcept {
  for (const char c : text) add(static_cast<unsigned char>(c));
  return add(text.size());
}

LayoutStamp& LayoutStamp::add(const Schema& type) {
  add(static_cast<std::uint64_t>(type.kind())).add(static_cast<std::uint64_t>(type.scalar_type()));
  add(type.size()).add(type.count()).add(type.members().size());
  if (type.kind() == Schema::Kind::handle) add(type.name());
  if (type.count() != 0) add(type.element());
  for (const Schema::Member& member : type.members()) add(member.name).add(member.offset).add(member.type);
  for (const Schema::Enumerator& item : type.enumerators()) add(item.name).add(static_cast<std::uint64_t>(item.value));
  return *this;
}

}  // namespace throng::detail
