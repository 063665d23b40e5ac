#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "formats/core/bytes.hpp"

namespace mipfs::testing {

/// A path in the folder of real files (the CMake variable MIPFS_SAMPLES), which is not ours to ship.
std::filesystem::path sample_path(const std::filesystem::path& below);

/// The rows of a tab-separated table with a header row, each by column name.
using Table = std::vector<std::map<std::string, std::string>>;
Table parse_table(std::string_view text);

/// In lower-case hexadecimal, as the manifests give it.
std::string sha256_of(Bytes bytes);

}  // namespace mipfs::testing

#define SKIP_WITHOUT_SAMPLE(below)                                  \
  if (!std::filesystem::exists(mipfs::testing::sample_path(below))) \
  GTEST_SKIP() << "the real file " << (below) << " is not on this machine"
