#pragma once

#include <gmock/gmock.h>

#include "tests/promises/installs.hpp"
#include "tests/support/mount.hpp"

namespace mipfs::testing {

namespace fs = std::filesystem;

/// Sanitizers need memory and descriptors of their own, so caps on those are left to the plain build.
inline constexpr bool sanitized = !std::string_view(MIPFS_SANITIZE).empty();

class MountTest : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_FUSE(); }
};

template <typename Parameter>
class MountTestWith : public MountTest, public ::testing::WithParamInterface<Parameter> {};

/// For `INSTANTIATE_TEST_SUITE_P`.
template <typename Parameter>
auto each_of(std::span<const Parameter> list) {
  return ::testing::ValuesIn(list.begin(), list.end());
}

/// Every file of every view and both tables, worked out in this process with no index and no mount.
Files right_tree(const fs::path& source);

/// Whether the folder holds exactly these files.
::testing::AssertionResult shows(const fs::path& folder, const Files& tree);

/// Reads a file to its end. Gives 0 and fills `bytes`, or gives the errno.
int try_read(const fs::path& path, ByteVector& bytes);

std::string read_text(const fs::path& path);
Words split(std::string_view text, char separator);

/// A launcher under which file permissions bind even root.
Words bound_by_permissions();

}  // namespace mipfs::testing
