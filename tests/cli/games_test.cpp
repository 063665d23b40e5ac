#include <gmock/gmock.h>

#include "cli/steam.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/program.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

const char* const native = "home/.local/share/Steam";
const char* const flatpak = "home/.var/app/com.valvesoftware.Steam/.local/share/Steam";

class Games : public ::testing::Test {
 protected:
  void write_steamapps(const fs::path& library, const std::string& name, const std::string& text) const {
    write_file(box.path() / library / "steamapps" / name, bytes_of(text));
  }

  void list_libraries(const fs::path& steam, const Words& libraries) const {
    std::string text = "\"libraryfolders\"\n{\n";
    for (const std::string& library : libraries) {
      text += fmt::format("\t\"1\"\n\t{{\n\t\t\"path\"\t\t\"{}\"\n\t\t\"label\"\t\t\"\"\n\t}}\n",
                          (box.path() / library).native());
    }
    write_steamapps(steam, "libraryfolders.vdf", text + "}\n");
  }

  /// Gives the game's folder.
  std::string install(const fs::path& library, const std::string& folder) const {
    const fs::path path = box.path() / library / "steamapps/common" / folder;
    write_files(path, ForzaInstall().files);
    return path;
  }

  /// "name=path" for each row.
  Words games() const {
    const Outcome outcome = box.mipfs({"games"});
    EXPECT_EQ(outcome.exit_code, 0);
    Words rows = split(outcome.out, '\n');
    std::erase(rows, "name\ttitle\tpath");
    for (std::string& row : rows) row = split(row, '\t').at(0) + "=" + split(row, '\t').at(2);
    return rows;
  }

  Sandbox box;
};

TEST_F(Games, NoSteamIsNoFailure) { expect_refusal(box.mipfs({"games"}), 0, "no supported game"); }

TEST_F(Games, FindsNativeAndFlatpakLibraries) {
  list_libraries(native, {native, "unplugged", "disk, é/Steam Library"});
  list_libraries(flatpak, {"card"});
  install(native, "Portal 2");
  EXPECT_THAT(games(), IsEmpty());
  const Words expected{"forza-horizon-6=" + install("disk, é/Steam Library", "ForzaHorizon6"),
                       "forza-horizon-5=" + install(native, "ForzaHorizon5"),
                       "forza-horizon-5.2=" + install(flatpak, "ForzaHorizon5"),
                       "riders-republic=" + install("card", "RidersRepublic")};
  EXPECT_EQ(games(), expected);
}

TEST_F(Games, ALibraryBehindLinksCountsOnce) {
  const std::string folder = install("disk", "BurnoutPR");
  fs::create_symlink("disk", box.path() / "link");
  list_libraries("steam", {"link", "disk"});
  fs::create_directories(box.path() / "home/.steam");
  fs::create_symlink("../../steam", box.path() / "home/.steam/steam");
  EXPECT_THAT(games(), ElementsAre("burnout-paradise-remastered=" + folder));
}

TEST_F(Games, AManifestNamesTheFolder) {
  write_steamapps(native, "appmanifest_1551360.acf",
                  R"("AppState" { "appid" "1551360" "installdir" "FH5" })");
  EXPECT_THAT(games(), IsEmpty());
  const std::string folder = install(native, "FH5");
  EXPECT_THAT(games(), ElementsAre("forza-horizon-5=" + folder));
}

TEST_F(Games, TheOlderListIsReadToo) {
  write_steamapps(
      native, "libraryfolders.vdf",
      fmt::format(R"("LibraryFolders" {{ "ContentStatsID" "-1" "1" "{}/disk" }})", box.path().native()));
  const std::string folder = install("disk", "Wildlands");
  EXPECT_THAT(games(), ElementsAre("ghost-recon-wildlands=" + folder));
}

TEST_F(Games, APrintedNameIsASourceUnlessAPathHasIt) {
  const std::string folder = install(flatpak, "ForzaHorizon6");
  const Outcome by_name = box.mipfs({"list", "forza-horizon-6"});
  EXPECT_EQ(by_name.exit_code, 0);
  EXPECT_EQ(by_name.out, box.mipfs({"list", folder}).out);
  expect_refusal(box.mipfs({"list", "forza-horizon-5"}), 1, "'mipfs games' prints no such name");
  fs::create_directory(box.path() / "forza-horizon-6");
  expect_refusal(box.mipfs({"list", "forza-horizon-6"}), 1, "holds no files");
}

TEST(Vdf, ReadsEscapesAndCommentsAndSurvivesAnyCut) {
  const std::string text =
      "\xEF\xBB\xBF\"a\" {\r\n// \"no\" \"value\"\r\n\"b\" \"C:\\\\x\\\"{//\" \"c\" { \"d\" \"\" } }";
  const std::vector<VdfValue> whole{{1, "b", "C:\\x\"{//"}, {2, "d", ""}};
  EXPECT_EQ(parse_vdf(text), whole);
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_THAT(parse_vdf(text.substr(0, size)), ::testing::IsSubsetOf(whole)) << size;
  }
}

}  // namespace
}  // namespace mipfs::testing
