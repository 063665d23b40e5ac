#pragma once

#include <sys/types.h>

namespace mipfs {

/// Lets a daemon that is killed, or crashes, in the middle of a push finish dying.
///
/// A push may be waiting in the kernel, where no signal reaches it, for a read that nobody will now answer.
/// The kernel would fail that read once the device is closed, but the push itself holds the device open. So a
/// second process, which otherwise only sleeps, fails all requests until the daemon is gone.
class ExitGuard {
 public:
  /// Make it on the main thread, before any other starts. Requests must be read from clones of `device`.
  explicit ExitGuard(int device);
  ~ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;

 private:
  pid_t process_;
};

}  // namespace mipfs
