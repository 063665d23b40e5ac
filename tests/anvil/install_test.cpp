#include "formats/anvil/anvil_family.hpp"
#include "tests/anvil/anvil_testing.hpp"

namespace mipfs::testing {

INSTANTIATE_TEST_SUITE_P(Anvil, EveryGame, ::testing::ValuesIn(anvil_games));

namespace {

void expect_as_made(const MadeInstall& made) {
  MemoryInstall install(made.files);
  EXPECT_EQ(install.problem_text(), "");
  EXPECT_EQ(install.textures().size(), made.textures.size());
  for (const MemoryInstall::Found& found : install.textures()) {
    const std::string path = found.folder + "/" + found.name;
    ASSERT_TRUE(made.textures.contains(path)) << path;
    EXPECT_EQ(found.info, made.textures.at(path).info) << path;
    EXPECT_TRUE(install.pixels(found) == made.textures.at(path).pixels) << path;
    EXPECT_EQ(found.notes, "") << path;
  }
}

TEST_P(EveryGame, ShowsItsSampleInstall) {
  for (int round = 0; round < 3; ++round) expect_as_made(anvil_install(game, random));
}

TEST(AnvilLoose, ShowsTheSampleFiles) {
  Random random(1);
  expect_as_made(anvil_loose_files(random));
}

TEST_P(EveryGame, IsRecognisedFromTheData) {
  const std::array names{"shaun-white-skateboarding", "ghost-recon-wildlands", "ghost-recon-breakpoint",
                         "riders-republic"};
  AnvilMap map = make.small_map("Wall");
  map.id = 0xAB0C;
  const MemoryInstall install({{"renamed.bin", forge_with(map)},
                               {"a/Entry.bin", anvil_entry({game}, {record_of(map)})},
                               {"b/Record.bin", record_of(map).loose_bytes()}});
  ASSERT_EQ(install.textures().size(), 3U) << install.problem_text();
  for (const MemoryInstall::Found& found : install.textures()) {
    EXPECT_EQ(found.game, names.at(static_cast<size_t>(game)));
    EXPECT_EQ(found.id, "000000000000AB0C");
  }
}

TEST_P(EveryGame, NoChangedByteGivesWrongPixels) {
  const MadeInstall made = anvil_install(game, random);
  size_t noticed = 0;
  for (int round = 0; round < 250; ++round) {
    Files files = made.files;
    ByteVector& forge = files[round % 2 == 0 ? "DataPC.forge" : "DataPC_World.forge"];
    forge[random() % forge.size()] ^= static_cast<uint8_t>(1U << random() % 8);
    MemoryInstall install(files);
    if (!install.problems().empty()) ++noticed;
    for (const MemoryInstall::Found& found : install.textures()) {
      const MadeTexture& expected = made.textures.at(found.folder + "/" + found.name);
      // A damaged CompiledMip leaves the lower levels.
      const uint32_t skipped = expected.info.mips - found.info.mips;
      ByteWriter levels;
      for (uint32_t layer = 0; layer < expected.info.layers; ++layer) {
        for (uint32_t level = skipped; level < expected.info.mips; ++level)
          levels.bytes(expected.level(layer, level));
      }
      try {
        EXPECT_TRUE(install.pixels(found) == levels.take()) << found.name;
      } catch (const FormatError& error) {
        EXPECT_THAT(error.what(), HasSubstr("checksum"));
      }
    }
  }
  EXPECT_GT(noticed, 20U);
}

TEST_F(Riders, OpenDistrustsItsLocator) {
  MemoryInstall install({{"DataPC.forge", forge_with(make.small_map("Wall", 1))}});
  const MemoryInstall::Found found = install.texture("Wall");
  for (size_t size = 0; size < found.locator.size(); ++size) {
    MemoryInstall::Found cut = found;
    cut.locator.resize(size);
    EXPECT_THROW(install.open(cut), FormatError);
  }
  MemoryInstall::Found moved = found;
  moved.locator[moved.locator.size() - 6] = 0x7F;
  EXPECT_THAT([&] { install.pixels(moved); }, breaks_rule("cut short"));
}

std::string kept_of(std::vector<FolderEntry> entries) {
  anvil::family().prune(entries);
  std::string kept;
  for (const FolderEntry& entry : entries) kept += entry.left_alone ? "" : entry.name + " ";
  return kept;
}

TEST(AnvilPrune, KeepsOnlyForgesAndDlcBesideForges) {
  EXPECT_EQ(kept_of({{"Backups", true},
                     {"DataPC.FORGE"},
                     {"DataPC.forge.bak"},
                     {"DLC_20", true},
                     {"dlc_notes"},
                     {"Unpacked.forge", true},
                     {"1_-_Old.data"},
                     {"logo.dds"}}),
            "DataPC.FORGE DLC_20 ");
}

TEST(AnvilPrune, TakesNoStrayForgeForAnInstall) {
  EXPECT_EQ(kept_of({{"DataPC_patch_01.forge"}, {"Forza", true}, {"notes.forge"}}),
            "DataPC_patch_01.forge Forza notes.forge ");
}

TEST(AnvilPrune, TakesNoFolderForAForge) {
  EXPECT_EQ(kept_of({{"DataPC.forge", true}, {"Other", true}, {"logo.dds"}}), "DataPC.forge Other logo.dds ");
}

}  // namespace
}  // namespace mipfs::testing
