#include "tests/anvil/anvil_testing.hpp"

namespace mipfs::testing {
namespace {

AnvilRecord with_word(AnvilRecord record, size_t at, uint32_t value) {
  store(&record.payload.at(at), value);
  return record;
}

TEST_P(EveryGame, ReadsOrRefusesEachFormatCode) {
  std::vector<Dxgi> formats = anvil_formats(game);
  formats.resize(24);
  for (uint32_t code = 0; code < formats.size(); ++code) {
    const bool known = formats[code] != Dxgi::none;
    AnvilMap map =
        make.map("Wall", {with_srgb(known ? formats[code] : Dxgi::bc1_unorm, code % 2 == 0), 12, 6, 4});
    map.format_code = code;
    if (known) {
      expect_only({{"DataPC.forge", forge_with(map)}}, {map});
    } else {
      expect_refused(record_of(map), fmt::format("format code {} is not known", code));
    }
  }
}

TEST_P(EveryGame, TakesTheLevelsThatFillThePixels) {
  AnvilMap map = make.small_map("Wall");
  map.stated_mips = 2;
  expect_only({{"DataPC.forge", forge_with(map)}}, {map});

  map = make.map("Wall", {Dxgi::bc1_unorm, 32, 16, 3});
  map.stated_mips = 2;
  expect_refused(record_of(map), "the pixels have 336 bytes, but levels 0 to 1 of 32x16 BC1_UNORM take 320");
  map.stated_mips = 7;
  expect_refused(record_of(map), "7 mips");
}

TEST_P(EveryGame, RefusesTheTextureMapOfAnotherGame) {
  for (const AnvilGame other : anvil_games) {
    if (other == game) continue;
    const AnvilMap map = AnvilMaker(other, random).small_map("Foreign");
    const MemoryInstall install({{"DataPC.forge", forge_of({texture_map_record(other, map)})}});
    EXPECT_EQ(install.textures().size(), 0U);
    EXPECT_EQ(install.problems().size(), 1U);
  }
}

TEST_F(Riders, NamesTheCheckThatFails) {
  const AnvilRecord record = record_of(make.small_map("Wall"));
  expect_refused(with_word(record, 0, 5), "does not repeat the record's class and its id");
  expect_refused(with_word(record, 8, 5), "does not repeat the record's class and its id");
  expect_refused(with_word(record, 37, 2), "gamma 2");
  expect_refused(with_word(record, 59, 1U << 30), "CompiledMips are listed");
  expect_refused(with_word(record, 72, 0), "no CompiledTextureMap");
  expect_refused(with_word(record, 80, 8), "copies of the width disagree: 32 and 8");
  expect_refused(with_word(record, 84, 8), "copies of the height");
  expect_refused(with_word(record, 88, 8), "copies of the depth");
  expect_refused(with_word(record, 92, 8), "copies of the array size");
  expect_refused(with_word(record, 96, 8), "copies of the mip count");
  expect_refused(with_word(record, 100, 8), "copies of the format code");
  expect_refused(with_word(record, 104, 8), "copies of the dimension");
  expect_refused(with_word(record, 128, 8), "with 8 of pixels");
  expect_refused(with_word(with_word(record, 33, 4), 104, 4), "dimension 4");
  expect_refused(with_word(with_word(record, 13, 65536), 80, 65536), "past the limit");
  expect_refused(with_word(with_word(record, 25, 1U << 31), 92, 1U << 31), "past the limit");
}

TEST_F(Riders, ReportsAMapWithoutAnImage) {
  AnvilRecord record = record_of(make.small_map("DebugFont"));
  record.payload.resize(64);
  record.payload.back() = 3;
  expect_refused(record, "has no image");
}

TEST_F(Riders, RegroupsLayersThatAreStoredByLevel) {
  for (const uint32_t apart : {0U, 2U, 5U}) {
    const AnvilMap cubes = make.map("Cubes", {Dxgi::bc6h_uf16, 16, 16, 5, Shape::cube, 12}, apart);
    const AnvilMap array = make.map("Array", {Dxgi::r8_unorm, 20, 9, 5, Shape::array, 5}, apart);
    expect_only({{"DataPC.forge", ForgeWriter({game}).add_texture(cubes).add_texture(array).finish()}},
                {cubes, array});
  }
}

TEST_F(Riders, ShowsTheTopOfAVolumeThatKeepsItsDepth) {
  // Such a volume is stored just as an array is.
  const AnvilMap array = make.map("Fog", {Dxgi::r8_unorm, 8, 8, 3, Shape::array, 4});
  AnvilRecord record = record_of(array);
  for (const size_t at : {21U, 88U}) record = with_word(with_word(record, at, 4), at + 4, 1);
  for (const size_t at : {33U, 104U}) record = with_word(record, at, 3);

  MemoryInstall install({{"DataPC.forge", forge_of({record})}});
  EXPECT_EQ(install.texture("Fog").info, (TextureInfo{Dxgi::r8_unorm, 8, 8, 1, Shape::volume, 1, 4}));
  EXPECT_EQ(install.texture("Fog").notes, "lower-levels-omitted");
  EXPECT_EQ(install.pixels("Fog"), ByteVector(&record.payload[132], &record.payload[132 + 256]));
}

TEST_F(Breakpoint, ChecksBothPixelLengths) {
  expect_refused(with_word(record_of(make.small_map("Wall")), 116, 9), "two pixel lengths disagree");
}

TEST_F(Breakpoint, DoesNotGuessTheOrderOfACubeWithMips) {
  expect_refused(record_of(make.map("Sky", {Dxgi::bc1_unorm, 8, 8, 4, Shape::cube, 6})), "order of 6 layers");
}

TEST_F(Skateboarding, ChecksTheCopyAfterThePixels) {
  AnvilRecord record = record_of(make.small_map("Wall"));
  expect_refused(with_word(record, record.payload.size() - 52, 8), "copies of the width");
  // Assassin's Creed Brotherhood has the same head, and one more byte at the end.
  record.payload.push_back(0);
  expect_refused(record, "one of shaun-white-skateboarding has");
}

TEST_F(Riders, ChecksTheRecordHeader) {
  AnvilRecord record = record_of(make.small_map("Wall"));
  record.extra_header = {2};
  expect_refused(record, "extra header starts with 2");
  record.extra_header = {0, 0};
  expect_refused(record, "but the directory gives it");
}

TEST_F(Riders, TakesNamesFromTheRecord) {
  const AnvilMap long_name = make.map(std::string(200, 'n'), {Dxgi::bc7_unorm, 64, 64, 7}, 1);
  expect_only({{"DataPC.forge", forge_with(long_name)}}, {long_name});

  AnvilMap nameless = make.small_map("");
  nameless.id = 0x8000000000000009;
  EXPECT_EQ(MemoryInstall({{"DataPC.forge", forge_with(nameless)}}).textures().at(0).name,
            "8000000000000009");
}

}  // namespace
}  // namespace mipfs::testing
