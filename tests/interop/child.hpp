#pragma once

#include <csignal>
#include <optional>
#include <stdexcept>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "throng/core/function_ref.hpp"

namespace throng::test {

/// A copy of this process that runs `work`, which must use no device. It is killed when this object dies.
class Child {
 public:
  explicit Child(FunctionRef<bool()> work) : id_(fork()) {
    if (id_ < 0) throw std::runtime_error("cannot start a process");
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      _exit(work() ? 0 : 1);
    } catch (...) {
      _exit(2);
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (!is_running()) return;
    kill(id_, SIGKILL);
    reap(0);
  }

  bool is_running() { return !reap(WNOHANG); }
  /// Waits for it to end.
  bool succeeds() { return reap(0) == 0; }

 private:
  std::optional<int> reap(int options) {
    if (int status = 0; !status_ && waitpid(id_, &status, options) == id_) status_ = status;
    return status_;
  }

  pid_t id_;
  std::optional<int> status_;
};

}  // namespace throng::test
