#include "formats/tiling/layout.hpp"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <vector>

namespace mipfs::tiling {
namespace {

using Points = std::vector<std::array<uint32_t, 3>>;
using Addresses = std::vector<uint64_t>;

Addresses addresses(const Layout& layout, const Points& points) {
  Addresses result;
  for (const auto& [x, y, z] : points) result.push_back(layout.address(x, y, z));
  return result;
}

TEST(Layout, MortonSkipsAnAxisOnceItsBitsAreUsedUp) {
  EXPECT_EQ(addresses(morton(1, 4, 4), {{1, 0}, {0, 1}, {2, 0}, {3, 3}}), (Addresses{1, 2, 4, 15}));
  EXPECT_EQ(morton(1, 8, 2).address(5, 1, 0), 11);
  EXPECT_EQ(morton(4, 2, 8).address(1, 5, 0), 4 * 11);
  EXPECT_EQ(addresses(morton(1, 4, 4, 2), {{0, 0, 1}, {2, 0, 0}, {0, 2, 0}}), (Addresses{4, 8, 16}));
}

TEST(Layout, Xbox360MatchesKnownAddresses) {
  const Points points{{1, 0}, {0, 1}, {2, 2}, {8, 0}, {0, 8}, {0, 16}, {31, 31}, {32, 0}, {45, 37}};
  const std::map<uint32_t, Addresses> known{
      {1, {0x1, 0x10, 0xA, 0x40, 0x180, 0x800, 0x97F, 0x200, 0x675}},
      {2, {0x2, 0x10, 0x24, 0x40, 0x280, 0x800, 0xB7E, 0x400, 0x155A}},
      {4, {0x4, 0x10, 0x108, 0x40, 0x480, 0x800, 0xF7C, 0x1000, 0x3274}},
      {8, {0x8, 0x10, 0x220, 0x40, 0x1080, 0x800, 0x1F78, 0x2000, 0x6558}},
      {16, {0x20, 0x10, 0x500, 0x40, 0x2080, 0x800, 0x3F70, 0x4000, 0xD270}}};
  for (const auto& [element, expected] : known)
    EXPECT_EQ(addresses(xbox360(element, 64, 64), points), expected);
  EXPECT_EQ(addresses(xbox360_volume(4, 32, 32, 8), {{0, 0, 1}, {0, 0, 4}, {13, 21, 6}}),
            (Addresses{0x400, 0x4880, 0x7AF4}));
}

TEST(Layout, DurangoMatchesKnownAddresses) {
  EXPECT_EQ(addresses(durango_1d_thin(16, 56, 56), {{1, 0}, {0, 1}, {7, 7}, {8, 0}, {0, 8}, {49, 49}}),
            (Addresses{16, 32, 1008, 1024, 7168, 49200}));
  EXPECT_EQ(addresses(durango_2d_thin(256, 64),
                      {{4, 0}, {0, 4}, {8, 0}, {16, 0}, {32, 0}, {64, 0}, {0, 8}, {0, 32}}),
            (Addresses{8192, 16384, 256, 768, 1024, 34816, 4352, 134144}));
}

}  // namespace
}  // namespace mipfs::tiling
