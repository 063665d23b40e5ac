#include <set>

#include "formats/burnout/names.hpp"
#include "tests/burnout/one_texture.hpp"
#include "tests/fixtures/burnout_install.hpp"

namespace mipfs::testing {
namespace {

class Bundle : public ::testing::Test {
 protected:
  Random random{1};
  MadeTexture texture = make_texture(random, Dxgi::bc3_unorm, 256, 256);
  TextureParts parts = remastered_parts(texture);
};

TEST_F(Bundle, EveryContainerAndPlatformGivesBackItsTextures) {
  for (int round = 0; round < 25; ++round) {
    const MadeInstall made = make_burnout_install(random);
    MemoryInstall install(made.files);
    ASSERT_EQ(install.problem_text(), "");
    ASSERT_EQ(install.textures().size(), made.textures.size());
    for (const auto& [name, expected] : made.textures) {
      ASSERT_EQ(install.texture(name).info, expected.info);
      ASSERT_TRUE(install.pixels(name) == expected.pixels)
          << install.texture(name).folder << ": " << ::testing::PrintToString(expected.info);
    }
  }
}

TEST_F(Bundle, FillsTheCatalog) {
  const MemoryInstall install(
      {{"VEHICLES/VEH_X_GR.BIN", write_bundle({{"NewGrid", parts}})},
       {"UI.BNDL", write_bundle({{"", most_wanted_parts(texture), 0x01000000000077EE}},
                                {{Game::most_wanted}, true, false})}});
  const MemoryInstall::Found& named = install.texture("NewGrid");
  EXPECT_EQ(named.folder, "VEHICLES/VEH_X_GR");
  EXPECT_EQ(named.id, "5a4a4cdb");
  EXPECT_EQ(named.game, "burnout-paradise");
  EXPECT_EQ(named.notes, "");
  EXPECT_EQ(install.texture("01000000000077ee").game, "nfs-most-wanted");
}

TEST_F(Bundle, OneIdInTwoStreamsOrTwoBundlesOfAFolderHasDistinctIdentities) {
  const TextureParts small = hot_pursuit_parts(make_texture(random, Dxgi::bc1_unorm, 8, 8));
  const ByteVector bundle =
      write_bundle({{"a", small, 7, true, 0}, {"a", small, 7, true, 1}}, {{Game::hot_pursuit}});
  const MemoryInstall install({{"A.BIN", bundle}, {"A.BNDL", bundle}});
  std::set<uint64_t> identities;
  for (const MemoryInstall::Found& found : install.textures()) identities.insert(found.identity);
  EXPECT_EQ(identities.size(), 4);
}

TEST_F(Bundle, TheScanReadsNoPixels) {
  const MemoryInstall install({{"A.BIN", write_bundle({{"a", parts}, {"b", parts}})}});
  EXPECT_EQ(install.textures().size(), 2);
  EXPECT_LT(install.bytes_read_by_scan(), 1000);
}

TEST_F(Bundle, OnlyFilesThatShouldBeBundlesAreReported) {
  const MemoryInstall install(
      {{"STARDATA.DAT", noise(random, 100)}, {"EMPTY.DAT", {}}, {"LOST.BNDL", ByteVector(100)}});
  EXPECT_EQ(install.problem_text(), "LOST.BNDL: : the file starts with neither 'bnd2' nor 'bndl'\n");
}

TEST_F(Bundle, ABadHeaderNamesItsRule) {
  const auto problem_with = [&](size_t offset, uint32_t value) {
    ByteVector bundle = write_bundle({{"a", parts}});
    store(&bundle[offset], value);
    return MemoryInstall({{"A.BIN", bundle}}).problem_text();
  };
  EXPECT_THAT(problem_with(0x04, 4), HasSubstr("bundle version 4 is not supported"));
  EXPECT_THAT(problem_with(0x08, 9), HasSubstr("bundle platform 9 is unknown"));
  EXPECT_THAT(problem_with(0x10, UINT32_MAX), HasSubstr("the entry table of 4294967295 resources"));
  EXPECT_THAT(problem_with(0x1C, UINT32_MAX), HasSubstr("a: the entry's"));
}

TEST_F(Bundle, ABadTextureCostsNoOther) {
  ByteVector bundle = write_bundle({{"good", parts}, {"hollow", {parts.header, {}}}, {"cut", parts}});
  bundle.resize(bundle.size() - 1);
  MemoryInstall install({{"A.BIN", bundle}});
  EXPECT_EQ(install.pixels("good"), texture.pixels);
  EXPECT_EQ(install.textures().size(), 1);
  EXPECT_THAT(install.problem_text(), HasSubstr("hollow: the texture has a header but no pixels"));
  EXPECT_THAT(install.problem_text(), ::testing::ContainsRegex("cut: .* pass the end of the archive"));
}

TEST_F(Bundle, AWrongChecksumFailsTheRead) {
  ByteVector bundle = write_bundle({{"a", xbox360_parts(texture)}}, {{Game::paradise, Platform::xbox360}});
  bundle.back() ^= 1;
  MemoryInstall install({{"A.BIN", bundle}});
  EXPECT_THAT([&] { install.pixels("a"); }, breaks_rule("checksum"));
}

TEST_F(Bundle, ALocatorIsNotTrusted) {
  MemoryInstall install({{"A.BIN", write_bundle({{"a", parts}})}});
  MemoryInstall::Found found = install.texture("a");
  found.info.mips = 1;
  EXPECT_THAT([&] { install.open(found); }, breaks_rule("another texture"));
}

TEST_F(Bundle, DamageAnywhereGivesAFormatErrorOrTheDeclaredSize) {
  size_t problems = 0;
  for (const auto& [path, bytes] : make_burnout_install(random).files) {
    for (int round = 0; round < 60; ++round) {
      ByteVector damaged = bytes;
      const auto tables = static_cast<uint32_t>(std::min<size_t>(bytes.size(), 900));
      for (int count = 0; count < 3; ++count)
        damaged[between(random, 4, tables - 1)] = static_cast<uint8_t>(random());
      MemoryInstall install({{path, damaged}});
      problems += install.problems().size();
      for (const MemoryInstall::Found& found : install.textures()) {
        try {
          EXPECT_EQ(install.pixels(found).size(), found.info.total_bytes());
        } catch (const FormatError& error) {
          EXPECT_THAT(error.what(), HasSubstr("deflate stream"));
        }
      }
    }
  }
  EXPECT_GT(problems, 100);
}

TEST(NameTable, GivesTheLastPartOfAName) {
  const burnout::NameTable names(R"(<ResourceStringTable>
    <Resource id="00000001" type="Texture" name="gamedb://a/b/Tyre_D.TextureConfig2d?ID=413180"/>
    <Resource id="0100000000000002" type="PlaneTexture" streamIndex="0" name="d:\art\sky.tif"/></Resource>
    <Resource name="R&amp;D &#x27;&#65;&lt; &x; &" id="3"/>
    <Resource id="4" name="folder/"/>
    <Resource id="5z" name="not hexadecimal"/>
    <Resource id="6" name="cut sh)");
  EXPECT_EQ(names.file_name(1), "Tyre_D");
  EXPECT_EQ(names.file_name(0x0100000000000002), "sky.tif");
  EXPECT_EQ(names.file_name(3), "R&D 'A< &x; &");
  EXPECT_EQ(names.file_name(4), "00000004");
  EXPECT_EQ(names.file_name(5), "00000005");
  EXPECT_EQ(names.file_name(6), "cut sh");
}

}  // namespace
}  // namespace mipfs::testing
