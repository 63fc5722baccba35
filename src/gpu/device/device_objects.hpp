#pragma once

#include <list>
#include <memory>
#include <optional>

#include "gpu/device/queue.hpp"

namespace throng::detail {

/// The base of a Vulkan object, such as a pipeline, whose destruction must wait for the commands recorded with it.
class DeviceObject {
 public:
  virtual ~DeviceObject() = default;
};

/// Defers the destruction of a context's pipelines and query pools until their owners are gone and their commands have
/// finished.
class DeviceObjects {
  struct Entry {
    std::unique_ptr<DeviceObject> object;
    Ticket last_use = 0;
  };

 public:
  /// Keeps one object alive, and retires it when it is destroyed. The object has a list node of its own, so that cannot
  /// fail.
  class Owner {
   public:
    explicit Owner(DeviceObjects& objects) noexcept : objects_(objects) {}
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() {
      if (!entry_) return;
      (*entry_)->last_use = objects_.queue_.ticket();
      objects_.retired_.splice(objects_.retired_.end(), objects_.owned_, *entry_);
    }

    /// To be called once.
    void take(std::unique_ptr<DeviceObject> object) {
      entry_ = objects_.owned_.insert(objects_.owned_.end(), {.object = std::move(object)});
    }

   private:
    DeviceObjects& objects_;
    std::optional<std::list<Entry>::iterator> entry_;
  };

  explicit DeviceObjects(Queue& queue) noexcept : queue_(queue) {}

  /// Destroys those that nobody owns and no unfinished command uses.
  void collect() noexcept {
    while (!retired_.empty() && queue_.finished(retired_.front().last_use)) retired_.pop_front();
  }
  /// Destroys them all, owned or not. The queue must be closed.
  void close() noexcept {
    retired_.clear();
    for (Entry& entry : owned_) entry.object.reset();
  }

 private:
  Queue& queue_;
  std::list<Entry> owned_;
  std::list<Entry> retired_;  // By last use.
};

}  // namespace throng::detail
