#include "formats/codecs/checksum.hpp"
#include "tests/anvil/anvil_testing.hpp"

namespace mipfs::testing {
namespace {

// In a forge of version 27.
constexpr size_t first_set_at = 1094;
constexpr size_t first_index_at = first_set_at + 48;

std::string problems_of(const ByteVector& forge) {
  return MemoryInstall({{"DataPC.forge", forge}}).problem_text();
}

TEST_P(EveryGame, AnyRangeReadsAsItWasMade) {
  const AnvilMap map = make.map("Wall", {Dxgi::bc3_unorm, 100, 60, 7}, 2);
  MemoryInstall install({{"DataPC.forge", ForgeWriter({game, 700}).add_texture(map).finish()}});
  const SourcePtr pixels = install.open(install.texture("Wall")).pixels;
  const auto total = static_cast<uint32_t>(pixels->size());
  for (int round = 0; round < 200; ++round) {
    const uint32_t start = between(random, 0, total);
    const uint32_t size = between(random, 0, std::min(2000U, total - start));
    ASSERT_TRUE(
        std::ranges::equal(pixels->view(start, size), Bytes(map.texture.pixels).subspan(start, size)));
  }
}

TEST_F(Breakpoint, AReadDecodesOnlyTheChunksItTouches) {
  MemoryInstall install({{"DataPC.forge", forge_with(make.map("Wall", {Dxgi::bc7_unorm, 512, 512, 10}, 1))}});
  const SourcePtr pixels = install.open(install.texture("Wall")).pixels;
  EXPECT_EQ(install.bytes_read(), 0U);
  pixels->view(100'000, 100);
  pixels->view(101'000, 100);
  EXPECT_EQ(install.blocks_decoded(), 2U) << "the chunk table and one chunk";
  EXPECT_LT(install.bytes_read(), 33'000U);
  EXPECT_THAT(pixels->origin(100'000), HasSubstr("chunk at byte"));
}

TEST_F(Riders, AScanReadsNeitherLargeLevelsNorOtherEntries) {
  ForgeWriter forge({game});
  forge.add_texture(make.map("Wall", {Dxgi::bc7_unorm, 512, 512, 2}, 1)).add({make.other("Mesh", 300'000)});
  const MemoryInstall install({{"DataPC.forge", forge.finish()}});
  EXPECT_EQ(install.texture("Wall").info.width, 512U);
  EXPECT_LT(install.bytes_read_by_scan(), 65'536U) << "which is the size of the TextureMap's own level";
}

TEST_F(Skateboarding, FindsAHeadWhereverAChunkEnds) {
  const AnvilMap map = make.map("Wall", {Dxgi::bc1_unorm, 4, 4});
  for (size_t filler = 0; filler < 200; ++filler) {
    ForgeWriter forge({game, 200, true});
    expect_only({{"DataPC.forge", forge.add({make.other("Mesh", filler), record_of(map)}).finish()}}, {map});
  }
}

TEST_F(Skateboarding, SkipsAForgeOfSounds) {
  ForgeWriter forge({game});
  expect_only({{"Sounds.forge", forge.add_stored(make.other("Sound"), noise(random, 99)).finish()}}, {});
}

TEST_F(Breakpoint, SkipsTheLoadHints) {
  const AnvilMap map = make.small_map("Wall");
  ForgeWriter forge({game});
  forge.add_stored({145, "", "PrefetchingFileInfos", {}}, noise(random, 99)).add_texture(map);
  expect_only({{"DataPC.forge", forge.finish()}}, {map});
}

TEST_F(Skateboarding, HasNoLoadHintsToSkip) {
  AnvilMap map = make.small_map("Wall");
  map.id = 145;
  expect_only({{"DataPC.forge", forge_with(map)}}, {map});
}

TEST_F(Skateboarding, ChecksThePrefixOfAnEntry) {
  ForgeWriter writer({game});
  const uint64_t entry_at = writer.size();
  ByteVector forge = writer.add_texture(make.small_map("Wall")).finish();
  forge[entry_at + 391] ^= 1;
  EXPECT_THAT(problems_of(forge), HasSubstr("Wall: the entry may hold textures, but the FILEDATA header"));
}

TEST_F(Riders, ABadChunkFailsItsReadsUnlessChecksumsAreOff) {
  const AnvilMap map = make.map("Wall", {Dxgi::bc7_unorm, 64, 64});
  ByteVector forge = ForgeWriter({game, 1024, true}).add_texture(map).finish();
  forge.back() ^= 1;
  MemoryInstall strict({{"DataPC.forge", forge}});
  EXPECT_NO_THROW(strict.open(strict.texture("Wall")).pixels->view(0, 3000));
  EXPECT_THAT([&] { strict.pixels("Wall"); }, breaks_rule("fails its checksum"));
  EXPECT_EQ(MemoryInstall({{"DataPC.forge", forge}}, false).pixels("Wall").back(),
            map.texture.pixels.back() ^ 1);
}

TEST_F(Breakpoint, ABadChunkInACellCostsOnlyItsOwnRecords) {
  const AnvilMap before = make.small_map("Before");
  const AnvilMap after = make.small_map("After");
  const std::vector records{record_of(before), make.other("Mesh", 1000), record_of(make.small_map("Lost")),
                            make.other("Mesh", 1500), record_of(after)};
  ByteVector forge = ForgeWriter({game, 1024, true}).add(records).finish();
  forge[as_text(forge).find("Lost")] ^= 1;
  MemoryInstall install({{"DataPC.forge", forge}});
  expect_shown(install, before);
  expect_shown(install, after);
  EXPECT_THAT(install.problem_text(), HasSubstr("of 5 records cannot be read, and may be textures"));
  EXPECT_EQ(install.problems().size(), 1U);
}

TEST_F(Breakpoint, DecodesAChunkThatIsStoredLargerThanItIs) {
  const AnvilMap map = make.small_map("Wall");
  const ByteVector plain = record_of(map).bytes();
  const ByteVector stored = ByteWriter().u8(0xCC).u8(0x0A).bytes(plain).take();
  ByteWriter entry;
  entry.bytes(anvil_block({game}, anvil_directory(game, {record_of(map)})));
  entry.u64(0x1004FA9957FBAA33).u16(3).u8(4).u32(0x80008000).u32(1).u32(plain.size()).u32(stored.size());
  entry.u32(adler32_of(stored, 0)).bytes(stored);
  expect_only({{"DataPC.forge", ForgeWriter({game}).add_stored(record_of(map), entry.written()).finish()}},
              {map});
}

TEST_F(Riders, NamesWhatIsWrongWithAnEntry) {
  const AnvilRecord record = record_of(make.small_map("Wall"));
  const AnvilMap good = make.small_map("Good");
  const auto reason_with = [&](size_t at, uint32_t value) {
    ByteVector entry = anvil_entry({game, 0, true}, {record});
    store(&entry.at(at), value);
    MemoryInstall install(
        {{"DataPC.forge", ForgeWriter({game}).add_stored(record, entry).add_texture(good).finish()}}, false);
    expect_shown(install, good);
    return install.problem_text();
  };
  EXPECT_THAT(reason_with(0, 0), HasSubstr("Wall: the block magic is missing"));
  EXPECT_THAT(reason_with(7, 0x05000910), HasSubstr("block version 9 with codec 5"));
  EXPECT_THAT(reason_with(11, 0x40000), HasSubstr("no chunk table"));
  EXPECT_THAT(reason_with(15, UINT32_MAX), HasSubstr("chunks are past the limit"));
  EXPECT_THAT(reason_with(19, UINT32_MAX), HasSubstr("chunks hold at most 262144"));
  EXPECT_THAT(reason_with(23, 9000), HasSubstr("past its entry"));
  EXPECT_THAT(reason_with(41, 7), HasSubstr("add up to 7 bytes"));
  EXPECT_THAT(reason_with(47 + 31, 7), HasSubstr("not that in the name table"));
  EXPECT_THAT(reason_with(47 + 39, 2000), HasSubstr("a name of 2000 bytes"));
}

TEST_F(Riders, RefusesOtherAnvilGames) {
  ForgeWriter writer({game});
  const uint64_t entry_at = writer.size();
  ByteVector forge = writer.add_texture(make.small_map("Wall")).finish();
  forge[entry_at + 10] = 8;
  EXPECT_THAT(problems_of(forge),
              HasSubstr("block version 2 with codec 8 belongs to no supported Anvil game"));
  forge[9] = 29;
  EXPECT_THAT(problems_of(forge), HasSubstr("forge version 29"));
  EXPECT_THAT(problems_of(ByteVector(100)), HasSubstr("does not start with \"scimitar\""));
}

TEST_F(Riders, KeepsTheTableSetsBeforeABreakInTheChain) {
  const AnvilMap first = make.small_map("First");
  const ByteVector intact =
      ForgeWriter({game}, 2).add_texture(first).add_texture(make.small_map("Second")).finish();
  const std::map<uint64_t, std::string> breaks{{first_set_at, "loops back"},
                                               {intact.size(), "before the table set"},
                                               {UINT64_MAX, "2 of the forge's 3"}};
  for (const auto& [next_at, words] : breaks) {
    ByteVector forge = intact;
    store(&forge[first_set_at + 16], next_at);
    MemoryInstall install({{"DataPC.forge", forge}});
    expect_shown(install, first);
    EXPECT_THAT(install.problem_text(), HasSubstr(words));
  }
}

TEST_P(EveryGame, ReportsAForgeThatIsCutAnywhere) {
  const ByteVector forge = ForgeWriter({game}, 2).add_texture(make.small_map("Wall", 1)).finish();
  for (size_t size = 0; size < forge.size(); size += 13) {
    EXPECT_NE(problems_of(ByteVector(forge.data(), forge.data() + size)), "") << size;
  }
}

TEST_F(Riders, StopsAtRowsThatAllNameOneEntry) {
  const AnvilRecord record = record_of(make.map("Wall", {Dxgi::bc7_unorm, 256, 256}));
  ForgeWriter writer({game}, 32);
  writer.add({record});
  for (int row = 2; row < 32; ++row) writer.add_stored(record, {});
  ByteVector forge = writer.finish();
  for (size_t row = 2; row < 32; ++row)
    std::memcpy(&forge[first_index_at + 20 * row], &forge[first_index_at + 20], 20);
  EXPECT_THAT(problems_of(forge), HasSubstr("the entries overlap"));
}

}  // namespace
}  // namespace mipfs::testing
