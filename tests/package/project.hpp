#pragma once

#include "tests/support/mount.hpp"
#include "tests/support/program.hpp"

namespace mipfs::testing {

/// The top of the source tree.
inline std::filesystem::path project_root() { return MIPFS_ROOT; }

inline std::string project_text(const std::string& path) {
  return std::string(as_text(read_file(project_root() / path)));
}

}  // namespace mipfs::testing

#define SKIP_WITHOUT_PROGRAM(program) \
  if (!mipfs::testing::is_on_path(program)) GTEST_SKIP() << (program) << " is not installed"
