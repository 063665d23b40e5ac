#pragma once

#define FUSE_USE_VERSION 312
#include <fuse_lowlevel.h>

#include "fs/decode_ahead.hpp"
#include "fs/error_log.hpp"
#include "fs/open_files.hpp"
#include "fs/push_ahead.hpp"

namespace mipfs {

/// Answers the kernel's requests from a tree.
struct Server {
  Server(fuse_session* session, const Tree& served, LogLine log, std::function<void()> ready);
  ~Server() { jobs.stop(); }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  const Tree& tree;
  std::function<void()> on_ready;
  uid_t owner;
  gid_t group;
  ErrorLog errors;
  OpenFiles files;
  JobQueue jobs;
  DecodeAhead decode_ahead;
  PushAhead push_ahead;
};

/// The session's user data must be the address of a `Server*`, which is set before requests are served.
const fuse_lowlevel_ops& operations();

}  // namespace mipfs
