#pragma once

#include <stdexcept>

#include "cache/install.hpp"
#include "fs/views.hpp"

namespace mipfs {

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What `-o` sets.
struct Options {
  InstallOptions install;
  ViewOptions view;
  unsigned threads = 0;           ///< 0 to choose
  std::vector<std::string> fuse;  ///< those that mipfs does not know, for libfuse to judge
};

/// Each list has commas between its options, and `\,` for a comma within one.
Options parse_mount_options(const std::vector<std::string>& lists);

/// For the commands that do not mount. They read each texture once, so their cache is smaller by default.
Options parse_command_options(const std::vector<std::string>& lists);

}  // namespace mipfs
