#pragma once

#include "mirror/uploaded_words.hpp"

namespace throng::detail::kernel {

/// Copies any number of stretches of device memory in one dispatch, and can copy them back.
class PageCopies {
 public:
  explicit PageCopies(const char* name) noexcept : name_(name), list_(name) {}

  void start() noexcept;
  /// Both addresses are of words, and the last word is copied whole.
  void add(DeviceAddress from, DeviceAddress to, std::uint64_t bytes);
  void publish(Context& context) { list_.publish(context); }

  enum class Direction { forth, back };
  /// `uses` cover both ends. The list's own is added to them.
  void record(Context& context, Direction direction, std::vector<Use>& uses) const;

 private:
  const char* name_;
  UploadedWords list_;
  std::uint32_t count_ = 0;
  std::uint32_t longest_ = 0;  // In words.
};

}  // namespace throng::detail::kernel
