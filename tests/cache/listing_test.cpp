#include "cache/listing.hpp"

#include <gmock/gmock.h>

#include "tests/fixtures/files.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

std::vector<std::string> scanned_paths(const fs::path& source) {
  std::vector<std::string> paths;
  for (const ListedFile& file : list_source(source).files) {
    if (file.scanned) paths.push_back(file.path);
  }
  return paths;
}

TEST(Listing, FollowsLinksButMeetsEachFolderOnce) {
  const TempFolder top;
  write_files(top.path(), {{"game/z/a", {}}, {"elsewhere/b", {}}, {"private", {}}});
  fs::create_symlink("z", top / "game/alias");
  fs::create_symlink("..", top / "game/z/loop");
  fs::create_symlink("../..", top / "game/z/above");
  fs::create_symlink("/", top / "game/root");
  fs::create_symlink("itself", top / "game/itself");
  fs::create_symlink("nowhere", top / "game/dangling");
  fs::create_symlink("../elsewhere", top / "game/dlc");
  fs::create_symlink("../elsewhere/b", top / "game/c");
  EXPECT_THAT(scanned_paths(top / "game"), ElementsAre("c", "dlc/b", "z/a"));
}

TEST(Listing, PassesOverFifosAndDevices) {
  const TempFolder top;
  write_file(top / "real.zip", {});
  ASSERT_EQ(mkfifo((top / "pipe.zip").c_str(), 0600), 0);
  fs::create_symlink("/dev/zero", top / "device.zip");
  EXPECT_THAT(scanned_paths(top.path()), ElementsAre("real.zip"));
  EXPECT_THAT(scanned_paths(top / "pipe.zip"), ElementsAre());
}

TEST(Listing, ASourceThatIsOneFileStillHasNeighbours) {
  const TempFolder top;
  write_files(top.path(), {{"a", {}}, {"List.TXT", {}}, {"sub/b", {}}});
  EXPECT_THAT(scanned_paths(top / "a"), ElementsAre("a"));
  const Listing listing = list_source(top / "a");
  EXPECT_EQ(listing.neighbour(1, "list.txt"), 0U);
  EXPECT_EQ(listing.neighbour(1, "b"), std::nullopt);
}

TEST(Listing, SeesARewriteThatKeepsSizeAndTime) {
  const TempFolder top;
  write_file(top / "a", bytes_of("old"));
  const auto time = fs::last_write_time(top / "a");
  const uint64_t before = list_source(top.path()).digest();
  EXPECT_EQ(list_source(top.path()).digest(), before);
  write_file(top / "a", bytes_of("new"));
  fs::last_write_time(top / "a", time);
  EXPECT_NE(list_source(top.path()).digest(), before);
}

}  // namespace
}  // namespace mipfs::testing
