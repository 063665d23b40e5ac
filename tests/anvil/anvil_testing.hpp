#pragma once

#include "tests/fixtures/anvil_install.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {

using ::testing::HasSubstr;

/// One game's writers, and checks on what a scan makes of their files.
class AnvilTest : public ::testing::Test {
 protected:
  explicit AnvilTest(AnvilGame of_game) : game(of_game) {}

  /// A forge with one entry for each record.
  ByteVector forge_of(const std::vector<AnvilRecord>& records) const {
    ForgeWriter forge({game});
    for (const AnvilRecord& record : records) forge.add({record});
    return forge.finish();
  }
  ByteVector forge_with(const AnvilMap& map) const { return ForgeWriter({game}).add_texture(map).finish(); }
  AnvilRecord record_of(const AnvilMap& map) const { return texture_map_record(game, map); }
  AnvilRecord mip_of(const AnvilMap& map, uint32_t level) const {
    return compiled_mip_record(game, map, level);
  }

  static void expect_shown(MemoryInstall& install, const AnvilMap& map) {
    EXPECT_EQ(install.texture(map.name).info, map.texture.info) << map.name;
    EXPECT_TRUE(install.pixels(map.name) == map.texture.pixels) << map.name;
  }

  /// These textures and no others, and no problem.
  static void expect_only(const Files& files, const std::vector<AnvilMap>& maps) {
    MemoryInstall install(files);
    EXPECT_EQ(install.problem_text(), "");
    EXPECT_EQ(install.textures().size(), maps.size());
    for (const AnvilMap& map : maps) expect_shown(install, map);
  }

  /// The record gets one problem row with these words, and costs its neighbour nothing.
  void expect_refused(const AnvilRecord& record, const std::string& words) {
    const AnvilMap good = make.small_map("Good");
    MemoryInstall install({{"DataPC.forge", forge_of({record, record_of(good)})}});
    ASSERT_EQ(install.problems().size(), 1U) << words << "\n" << install.problem_text();
    EXPECT_EQ(install.problems()[0].entry, record.name);
    EXPECT_THAT(install.problems()[0].reason, HasSubstr(words));
    EXPECT_EQ(install.textures().size(), 1U);
    expect_shown(install, good);
  }

  AnvilGame game;
  Random random{1};
  AnvilMaker make{game, random};
};

template <AnvilGame Game>
class OneGame : public AnvilTest {
 protected:
  OneGame() : AnvilTest(Game) {}
};
using Skateboarding = OneGame<AnvilGame::skateboarding>;
using Breakpoint = OneGame<AnvilGame::breakpoint>;
using Riders = OneGame<AnvilGame::riders>;

class EveryGame : public ::testing::WithParamInterface<AnvilGame>, public AnvilTest {
 protected:
  EveryGame() : AnvilTest(GetParam()) {}
};

}  // namespace mipfs::testing
