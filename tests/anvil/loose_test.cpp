#include "formats/codecs/checksum.hpp"
#include "tests/anvil/anvil_testing.hpp"

namespace mipfs::testing {
namespace {

TEST_F(Breakpoint, ReadsABarePayload) {
  const AnvilMap map = make.small_map("Wall");
  expect_only({{"Wall.bin", record_of(map).payload}}, {map});
}

TEST_F(Breakpoint, ReadsAnEntryAsToolsWriteIt) {
  const AnvilMap map = make.small_map("Wall");
  const AnvilPacking raw{game, 0, true};
  ByteWriter entry;
  entry.bytes(
      anvil_block(raw, ByteWriter().bytes(anvil_directory(game, {record_of(map)})).text("]more").written()));
  const size_t checksum_at = entry.size() + 27;
  ByteVector file = entry.bytes(anvil_block(raw, record_of(map).bytes())).text("signed").take();
  expect_only({{"77777_-_Mine.data", file}}, {map});

  store(&file[checksum_at], crc32_of(record_of(map).bytes()));
  EXPECT_THAT(MemoryInstall({{"1_-_Mine.data", file}}).problem_text(), HasSubstr("fails its checksum"));
  MemoryInstall lenient({{"1_-_Mine.data", file}}, false);
  expect_shown(lenient, map);
}

TEST_F(Breakpoint, TheLowestNumberInAFolderWins) {
  const AnvilMap winner = make.small_map("Wall");
  expect_only({{"10_-_Wall.TextureMap", record_of(make.remake(winner)).loose_bytes()},
               {"9_-_Wall.TextureMap", record_of(winner).loose_bytes()}},
              {winner});
}

TEST_F(Breakpoint, TheLowestNumberAmongUnpackedEntriesWins) {
  const AnvilMap winner = make.small_map("Wall", 1);
  expect_only({{"79_-_Wall.data/0_-_Wall.TextureMap", record_of(winner).loose_bytes()},
               {"80_-_Mip.data/0_-_Mip.CompiledMip", mip_of(make.remake(winner), 0).loose_bytes()},
               {"backup/0_-_Mip.CompiledMip", mip_of(make.remake(winner), 0).loose_bytes()},
               {"9_-_Mip.data/0_-_Mip.CompiledMip", mip_of(winner, 0).loose_bytes()}},
              {winner});
}

TEST_F(Breakpoint, FilesThatNoToolNamedAreAllShown) {
  const AnvilMap first = make.small_map("First");
  AnvilMap second = make.remake(first);
  second.name = "Second";
  expect_only({{"First.TextureMap", record_of(first).loose_bytes()},
               {"Second.TextureMap", record_of(second).loose_bytes()}},
              {first, second});
}

TEST_F(Breakpoint, EachModTakesItsNearestMip) {
  const AnvilMap red = make.small_map("Red", 1);
  AnvilMap blue = make.remake(red);
  blue.name = "Blue";
  expect_only({{"blue/a/0_-_Blue.TextureMap", record_of(blue).loose_bytes()},
               {"blue/b/0_-_Mip.CompiledMip", mip_of(blue, 0).loose_bytes()},
               {"red/a/0_-_Red.TextureMap", record_of(red).loose_bytes()},
               {"red/b/5_-_Mip.data", anvil_entry({game}, {mip_of(red, 0)})}},
              {red, blue});
}

TEST_F(Breakpoint, ReportsALooseMipWithoutItsTexture) {
  AnvilMap map = make.small_map("Wall", 1);
  map.id = 0x123;
  const MemoryInstall install({{"1_-_Lone.CompiledMip", mip_of(map, 0).loose_bytes()},
                               {"2_-_Entry.data", anvil_entry({game}, {mip_of(map, 0)})}});
  ASSERT_EQ(install.problems().size(), 2U);
  EXPECT_EQ(install.problems()[0].entry, "Lone");
  EXPECT_EQ(install.problems()[1].entry, "Wall_Mip0");
  EXPECT_THAT(install.problems()[0].reason, HasSubstr("level 0 of 0000000000000123"));
}

TEST_F(Breakpoint, ReportsRuinedFilesByTheirNames) {
  AnvilRecord unknown = record_of(make.small_map("Wall"));
  unknown.payload.insert(unknown.payload.begin() + 60, 0);
  const MemoryInstall install({{"1_-_A.data", ByteVector(50)},
                               {"2_-_B.TextureMap", ByteVector()},
                               {"3_-_C.TextureMap", unknown.loose_bytes()}});
  ASSERT_EQ(install.problems().size(), 3U);
  EXPECT_THAT(install.problems()[0].reason, HasSubstr("block magic is missing"));
  EXPECT_THAT(install.problems()[1].reason, HasSubstr("neither a TextureMap nor a CompiledMip"));
  EXPECT_THAT(install.problems()[2].reason, HasSubstr("layout of no supported Anvil game"));
}

TEST_F(Breakpoint, LeavesOtherLooseFilesAlone) {
  ByteVector streamed = anvil_block({game}, noise(random, 50));
  streamed[14] = 0;
  expect_only({{"1_-_PrefetchingFileInfos.PrefetchInfo", streamed},
               {"2_-_Wall.TextureMapSpec", make.other("TextureMapSpec").loose_bytes()},
               {"3_-_Mesh.data", anvil_entry({game}, {make.other("Mesh")})},
               {"saved.data", noise(random, 50)}},
              {});
}

}  // namespace
}  // namespace mipfs::testing
