#pragma once

#include <sys/types.h>

#include <optional>
#include <stdexcept>

#include "fs/error_log.hpp"

struct fuse_session;

namespace mipfs {

struct Server;

/// libfuse refused a mount option.
class OptionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The life of one mount. A process has at most one.
class Session {
 public:
  /// Checks the options, so make it before a long scan. `options` are FUSE's own, one in each string.
  Session(const std::string& source, const std::vector<std::string>& options);
  /// Unmounts.
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// From here on SIGINT, SIGTERM and SIGHUP wait for `serve`, so that they cannot leave a dead mount.
  /// It starts no thread, so the process may fork afterwards.
  void mount(const std::string& mount_point);

  /// Returns once the tree is unmounted, or one of those signals comes.
  /// `on_ready` runs on a serving thread when the kernel has made contact.
  void serve(const Tree& tree, unsigned threads, const LogLine& log, std::function<void()> on_ready);

 private:
  fuse_session* session_ = nullptr;
  Server* server_ = nullptr;
  std::string mount_point_;  ///< empty until mounted
  std::optional<dev_t> device_;
};

}  // namespace mipfs
