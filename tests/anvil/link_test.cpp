#include "tests/anvil/anvil_testing.hpp"

namespace mipfs::testing {
namespace {

AnvilMap from_level(AnvilMap map, uint32_t level) {
  TextureInfo& info = map.texture.info;
  map.texture.pixels.erase(map.texture.pixels.begin(),
                           map.texture.pixels.begin() + static_cast<ptrdiff_t>(info.chain_bytes(level)));
  info = {info.dxgi, info.level_width(level), info.level_height(level), info.mips - level};
  return map;
}

TEST_F(Breakpoint, EachForgeBeatsThoseBeforeIt) {
  const AnvilMap original = make.small_map("Wall");
  Files files;
  for (const std::string path :
       {"DataPC_Res.forge", "DataPC_Res_patch_0.forge", "DataPC_Res_patch_01 - Copy.forge",
        "DataPC_Res_patch_01.forge", "DataPC_Res_PATCH_2.forge", "DataPC_Res_patch_10.forge",
        "DataPC_Res_patch_99999999999999999999.forge"}) {
    AnvilMap map = make.remake(original);
    map.name = path;
    files[path] = forge_with(map);
    expect_only(files, {map});
    EXPECT_EQ(MemoryInstall(files).textures().at(0).folder, "DataPC_Res");
    EXPECT_EQ(MemoryInstall(files).textures().at(0).identity, original.id);
  }
}

TEST_F(Breakpoint, ARenamedCopyLosesToItsOriginal) {
  const AnvilMap base = make.small_map("Wall");
  const AnvilMap patched = make.remake(base);
  const ByteVector backup = forge_with(make.remake(base));
  Files files{
      {"DataPC.forge", forge_with(base)}, {"Backup_DataPC.forge", backup}, {"DataPC (1).forge", backup}};
  expect_only(files, {base});

  files["DataPC_patch_01.forge"] = forge_with(patched);
  for (const char* copy :
       {"Backup_DataPC_patch_01.forge", "Copy of DataPC_patch_01.forge", "DataPC_old_patch_01.forge"}) {
    files[copy] = backup;
  }
  expect_only(files, {patched});
}

TEST_F(Breakpoint, APatchReachesOtherForgesAndDlc) {
  const AnvilMap old = make.small_map("Wall");
  const AnvilMap patched = make.remake(old);
  expect_only({{"game/dlc_1/DataPC_1_dlc.forge", forge_with(old)},
               {"game/DataPC_patch_01.forge", forge_with(patched)}},
              {patched});
}

TEST_F(Breakpoint, InstallsDoNotMix) {
  const AnvilMap first = make.small_map("First", 1);
  AnvilMap second = make.remake(first);
  second.name = "Second";
  AnvilMap third = make.remake(first);
  third.name = "Third";
  expect_only({{"a/DataPC.forge", forge_with(first)},
               {"b/DataPC_patch_01.forge", forge_with(second)},
               {"b/Riders.forge", ForgeWriter({AnvilGame::riders}).add_texture(third).finish()}},
              {first, second, third});
}

TEST_F(Breakpoint, TiesGoToAnEntryOfItsOwnThenTheFirstNameThenTheFirstRow) {
  const AnvilMap winner = make.small_map("Wall");
  const AnvilMap loser = make.remake(winner);
  expect_only(
      {{"A.forge", ForgeWriter({game}).add(make.cell({loser})).finish()}, {"B.forge", forge_with(winner)}},
      {winner});
  expect_only({{"A.forge", forge_with(winner)}, {"B.forge", forge_with(loser)}}, {winner});
  expect_only({{"A.forge", ForgeWriter({game}).add(make.cell({winner})).add(make.cell({loser})).finish()}},
              {winner});
}

TEST_F(Riders, ADamagedPatchDoesNotBringBackWhatItReplaces) {
  const AnvilMap good = make.small_map("Wall");
  AnvilMap bad = good;
  bad.format_code = 15;
  const MemoryInstall install(
      {{"DataPC.forge", forge_with(good)}, {"DataPC_patch_01.forge", forge_with(bad)}});
  EXPECT_EQ(install.textures().size(), 0U);
  EXPECT_THAT(install.problem_text(), HasSubstr("DataPC_patch_01.forge: Wall: format code 15"));
  expect_only({{"DataPC.forge", forge_with(bad)}, {"DataPC_patch_01.forge", forge_with(good)}}, {good});
}

TEST_F(Skateboarding, ShowsEachDifferentCopyOnce) {
  const AnvilMap small = make.small_map("Wall");
  AnvilMap large = make.map("Wall", {Dxgi::bc1_unorm, 64, 64});
  large.id = small.id;
  AnvilMap bad = small;
  bad.format_code = 15;
  const ByteVector forge = ForgeWriter({game}).add(make.cell({bad, small, large, small, bad})).finish();
  MemoryInstall install({{"DataPC_01.forge", forge}, {"DataPC_02.forge", forge}});
  ASSERT_EQ(install.textures().size(), 2U);
  EXPECT_EQ(install.pixels(install.textures()[0]), small.texture.pixels);
  EXPECT_EQ(install.pixels(install.textures()[1]), large.texture.pixels);
  EXPECT_NE(install.textures()[0].identity, install.textures()[1].identity);
  EXPECT_EQ(install.problems().size(), 1U);
}

TEST_F(Breakpoint, MipsComeFromWhereverTheyWin) {
  const AnvilMap old = make.small_map("Wall", 2);
  AnvilMap patched = old;
  patched.texture.pixels[0] ^= 1;
  expect_only({{"A.forge", forge_of({record_of(old), mip_of(old, 0)})},
               {"B.forge", ForgeWriter({game}).add({make.other("Mesh"), mip_of(old, 1)}).finish()},
               {"C_patch_01.forge", forge_of({mip_of(patched, 0)})}},
              {patched});
}

TEST_F(Riders, ShowsTheLevelsBelowAMissingOne) {
  const AnvilMap map = make.small_map("Wall", 3);
  for (uint32_t missing = 0; missing < 3; ++missing) {
    MemoryInstall install({{"DataPC.forge", forge_of({record_of(map), mip_of(map, (missing + 1) % 3),
                                                      mip_of(map, (missing + 2) % 3)})}});
    expect_shown(install, from_level(map, missing + 1));
    EXPECT_EQ(install.texture("Wall").notes, "top-levels-missing");
    EXPECT_THAT(install.problem_text(), HasSubstr(fmt::format("of level {} is missing", missing)));
  }
  expect_refused(record_of(make.small_map("Wall", 6)), "no level is left");
}

TEST_F(Riders, TakesNoMipThatFailsItsChecks) {
  const AnvilMap map = make.map("Wall", {Dxgi::bc7_unorm, 64, 64, 7}, 1);
  const auto reason_with = [&](const AnvilRecord& mip) {
    MemoryInstall install({{"DataPC.forge", forge_of({record_of(map), mip})}});
    expect_shown(install, from_level(map, 1));
    return install.problem_text();
  };
  AnvilMap other = map;
  other.id = 77;
  EXPECT_THAT(reason_with(mip_of(other, 0)), HasSubstr("says that it is level 0 of 000000000000004D"));
  other = map;
  other.texture = make_texture(random, Dxgi::bc7_unorm, 128, 128);
  EXPECT_THAT(reason_with(mip_of(other, 0)), HasSubstr("has 16384 bytes of pixels, not 4096"));
  AnvilRecord mip = mip_of(map, 0);
  mip.payload[mip.payload.size() - 4] = 1;
  EXPECT_THAT(reason_with(mip), HasSubstr("says that it is level 1"));
  mip.payload.push_back(0);
  EXPECT_THAT(reason_with(mip), HasSubstr("is damaged: an image of 4096 bytes does not fill"));
}

TEST_F(Breakpoint, TakesAMipThatAModCopiedOrRenamed) {
  const AnvilMap map = make.map("Wall", {Dxgi::bc7_unorm, 64, 64, 7}, 1);
  AnvilMap copied_from = map;
  copied_from.id = 77;
  AnvilRecord listed = mip_of(copied_from, 0);
  const ByteVector entry = anvil_entry({game}, {listed});
  listed.name = "Renamed";
  const Files files{
      {"DataPC.forge", ForgeWriter({game}).add({record_of(map)}).add_stored(listed, entry).finish()}};
  expect_only(files, {map});
  EXPECT_EQ(MemoryInstall(files).texture("Wall").notes, "mip-parent-differs");
}

TEST_F(Riders, AnUnusedMipInAForgeGetsNoRow) {
  expect_only({{"DataPC.forge", forge_of({mip_of(make.small_map("Wall", 1), 0)})}}, {});
}

}  // namespace
}  // namespace mipfs::testing
