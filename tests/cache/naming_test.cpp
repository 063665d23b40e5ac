#include <gmock/gmock.h>

#include <set>

#include "cache/install.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/forza_install.hpp"

namespace mipfs::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::MatchesRegex;
using Paths = std::vector<std::string>;

/// The paths that a zip `z.zip` with these entries gives, in the index's order.
Paths paths_for(const Paths& entries, const InstallOptions& options = {}) {
  Random random(1);
  const ByteVector texture = swatchbin(make_texture(random, {Dxgi::r8_unorm, 1, 1}));
  std::vector<ArchiveEntry> zipped;
  for (const std::string& name : entries) zipped.push_back({name, texture, Codec::stored});
  const TempFolder source;
  write_file(source / "z.zip", forza_zip(zipped, {.zip64 = true}));

  const Install install(source.path(), options);
  Paths paths(install.index().texture_count());
  for (uint32_t at = 0; at < paths.size(); ++at) {
    const TextureRow row = install.index().texture(at);
    install.index().append_path(paths[at], row.folder);
    paths[at] += install.index().text(row.name);
  }
  return paths;
}

auto suffixed(const std::string& path) { return MatchesRegex(path + "~[0-9a-f]{8}"); }

TEST(Naming, AFoldersTexturesComeBeforeItsSubfolders) {
  EXPECT_THAT(paths_for({"b/y.pb", "c.pb", "b/a/x.pb", "a.pb"}),
              ElementsAre("z/a", "z/c", "z/b/y", "z/b/a/x"));
}

TEST(Naming, FoldersThatDifferInCaseAreOneWhateverTheOrder) {
  EXPECT_THAT(paths_for({"ui/a.pb", "UI/b.pb"}), ElementsAre("z/UI/a", "z/UI/b"));
  EXPECT_THAT(paths_for({"UI/b.pb", "ui/a.pb"}), ElementsAre("z/UI/a", "z/UI/b"));
}

TEST(Naming, ClashingNamesGetSuffixesThatDoNotDependOnTheRest) {
  const Paths paths = paths_for({"a.pb", "A.pb", "a.swatchbin", "b.pb"});
  EXPECT_THAT(paths, ElementsAre(suffixed("z/A"), suffixed("z/a"), suffixed("z/a"), "z/b"));
  EXPECT_EQ(paths_for({"b.pb", "a.swatchbin", "A.pb", "a.pb"}), paths);
  EXPECT_THAT(paths_for({"a.swatchbin", "A.pb"}), ::testing::IsSubsetOf(paths));
}

TEST(Naming, ATextureGivesWayToAFolderInEveryView) {
  EXPECT_THAT(paths_for({"a.pb", "a/x.pb"}), ElementsAre(suffixed("z/a"), "z/a/x"));
  EXPECT_THAT(paths_for({"a.pb", "a.png/x.pb"}), ElementsAre(suffixed("z/a"), "z/a.png/x"));
  EXPECT_THAT(paths_for({"a.pb", "a.exr.pb"}), ElementsAre(suffixed("z/a.exr"), suffixed("z/a")));
}

TEST(Naming, ANameThatImitatesASuffixKeepsIt) {
  const Paths before = paths_for({"a.pb", "a.swatchbin"});
  const Paths after = paths_for({"a.pb", "a.swatchbin", before[0].substr(2) + ".pb"});
  EXPECT_THAT(after, ElementsAre(before[0], before[0] + "-2", before[1]));
}

TEST(Naming, AHundredThousandClashingNamesAllDiffer) {
  const Paths paths = paths_for(Paths(100'000, "same.pb"));
  EXPECT_EQ(std::set(paths.begin(), paths.end()).size(), 100'000U);
}

TEST(Naming, BestTiersKeepsTheHighestOfEachPicture) {
  EXPECT_THAT(paths_for({"a_quality1.pb", "a_quality4.pb", "a_quality2.pb", "a_b_quality1.pb", "a.pb",
                         "x/a_quality1.pb"},
                        {.best_tiers = true}),
              ElementsAre("z/a", "z/a_b_quality1", "z/a_quality4", "z/x/a_quality1"));
}

}  // namespace
}  // namespace mipfs::testing
