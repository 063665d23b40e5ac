#include "formats/forza/game_path.hpp"

#include <gtest/gtest.h>

namespace mipfs::forza {
namespace {

TEST(GamePath, HashMatchesTheOnePublishedForForzaHorizon6) {
  const std::string name = "road_gen_rum_round_asan_bclr_b2d95eb8-c667-4674-846c-5cdb38d4aca3";
  EXPECT_EQ(game_path_hash("", R"(tracks\brio\textures\roads\assets\swatches\)" + name + "_quality4.pb"),
            3130211576U);
  EXPECT_EQ(game_path_hash("Tracks/Brio/Textures", "Roads/assets/swatches/" + name + ".swatchbin"),
            3130211576U);
}

TEST(GamePath, MediaMayLieBelowOrAboveTheSource) {
  EXPECT_EQ(GameFolder("/games", "FH6/Media/Cars/A.zip").zip_place().game_folder, "Cars/A");
  EXPECT_EQ(GameFolder("/games", "FH6/Media/Cars/A.zip").media_place().tree_folder, "FH6/Media");
  EXPECT_EQ(GameFolder("/disk", "Media/FH6/media/Cars/A.zip").zip_place().game_folder, "Cars/A");
  EXPECT_EQ(GameFolder("/disk", "Media/FH6/media/Cars/A.zip").media_place().tree_folder, "Media/FH6/media");
  EXPECT_EQ(GameFolder("/games/FH6/media", "Cars/A_pri_12.zip").zip_place().game_folder, "Cars/A");
  EXPECT_EQ(GameFolder("/media/me/FH6/media/Cars", "a.pb").loose_place().game_folder, "Cars");
  EXPECT_EQ(GameFolder("/media/me/mods", "A.zip").zip_place().game_folder, std::nullopt);
  EXPECT_EQ(GameFolder("/run/media/me/mods", "A.zip").zip_place().game_folder, std::nullopt);
}

TEST(GamePath, MotorsportsTwoLayersAreOneFolder) {
  EXPECT_EQ(GameFolder("/FM7", "media/base/Cars/A.zip").zip_place().game_folder, "Cars/A");
  EXPECT_EQ(GameFolder("/FM7", "media/PCFamily/Cars/a.pb").loose_place().game_folder, "Cars");
  EXPECT_EQ(GameFolder("/FM7", "media/base/Cars/A.zip").zip_place().tree_folder, "media/base/Cars/A");
}

TEST(GamePath, OnlyPbFilesHaveTiers) {
  EXPECT_EQ(quality_tier("a/b_Quality5.PB"), 5);
  EXPECT_EQ(quality_tier("a/b_quality5.swatchbin"), 0);
  EXPECT_EQ(quality_tier("a/b_qualityx.pb"), 0);
}

}  // namespace
}  // namespace mipfs::forza
