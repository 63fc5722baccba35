#pragma once

#include <utility>

/// Keeps a definition apart in each shared library. The dynamic linker would otherwise merge the copies, which mixes
/// old code with reloaded code and stops a library from being unloaded.
#if defined(__GNUC__)
#define THRONG_DETAIL_PER_LIBRARY __attribute__((visibility("hidden")))
#else
#define THRONG_DETAIL_PER_LIBRARY
#endif

namespace throng::detail::ecs {

class Library;

/// A world as a `Library` sees it: something that keeps pointers into the library's code.
class LibraryUser {
 public:
  virtual ~LibraryUser() = default;
  /// Lets go of all of the library's code, which is about to be unloaded, and calls its `remove_user`.
  virtual void forget(Library& library) noexcept = 0;
};

/// Tells worlds when the program or shared library that it is compiled into is unloaded. It is destroyed while that
/// code is still mapped, and then has every world that holds any of the code let go of it.
class Library {
 public:
  Library();
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  void add_user(LibraryUser& world);
  void remove_user(LibraryUser& world) noexcept;

 private:
  struct Users;
  Users* users_;
};

THRONG_DETAIL_PER_LIBRARY inline Library this_library;

/// A user's callable with its type erased. It is owned if there is a `release`, and borrowed if not.
template <class Argument>
class Closure {
 public:
  using Call = void (*)(void* object, const Argument& argument);
  using Release = void (*)(void* object) noexcept;

  Closure() = default;
  Closure(void* object, Call call, Release release, Library* library) noexcept
      : object_(object), call_(call), release_(release), library_(library) {}
  Closure(Closure&& other) noexcept { swap(other); }
  Closure& operator=(Closure other) noexcept {
    swap(other);
    return *this;
  }
  ~Closure() {
    if (release_ != nullptr) release_(object_);
  }

  explicit operator bool() const noexcept { return call_ != nullptr; }
  void operator()(const Argument& argument) const { call_(object_, argument); }
  [[nodiscard]] void* object() const noexcept { return object_; }
  [[nodiscard]] Library* library() const noexcept { return library_; }

 private:
  void swap(Closure& other) noexcept {
    std::swap(object_, other.object_);
    std::swap(call_, other.call_);
    std::swap(release_, other.release_);
    std::swap(library_, other.library_);
  }

  void* object_ = nullptr;
  Call call_ = nullptr;
  Release release_ = nullptr;
  Library* library_ = nullptr;
};

template <class Argument, class Callable>
THRONG_DETAIL_PER_LIBRARY Closure<Argument> own(Callable callable, typename Closure<Argument>::Call call) {
  const auto release = [](void* object) noexcept { delete static_cast<Callable*>(object); };
  return {new Callable(std::move(callable)), call, release, &this_library};
}

}  // namespace throng::detail::ecs
