// list, info and check, and the habits that all commands share.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/program.hpp"

namespace mipfs::testing {
namespace {

using Json = nlohmann::ordered_json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Commands : public ::testing::Test {
 protected:
  /// The last part of each path that the glob selects.
  Words listed(const std::string& glob) const {
    Words names;
    for (const Json& row : Json::parse(box.mipfs({"list", "source", glob, "--json"}).out)) {
      names.push_back(std::filesystem::path(row["path"].get<std::string>()).stem());
    }
    return names;
  }

  void add_zip(const std::string& name, const std::vector<ArchiveEntry>& entries) const {
    write_file(box.source() / name, forza_zip(entries));
  }

  /// `"$0"` in the script is mipfs.
  Outcome shell(const std::string& script) const {
    return run({"bash", "-c", script, mipfs_program()}, box.process_options());
  }

  Random random{1};
  ByteVector texture = swatchbin(make_texture(random, Dxgi::bc1_unorm, 64, 64));
  Sandbox box{ForzaInstall().files};
};

TEST_F(Commands, ListPrintsExactlyTheCatalog) {
  SKIP_WITHOUT_FUSE();
  write_file(box.source() / "many.zip", zip_of_textures(random, {Dxgi::bc1_unorm, 4, 4}, 2000));
  for (const std::string options : {"defaults", "dx10,tiers=best"}) {
    box.mount({"-o", options});
    const Outcome outcome = box.mipfs({"list", "-o", options, "source"});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_TRUE(outcome.out == as_text(read_file(box / "catalog.tsv")));
    box.unmount();
  }
}

TEST_F(Commands, AGlobMatchesAPathAFolderOrAName) {
  add_zip("odd.zip", {{"a[1].pb", texture}, {"ÉTÉ.pb", texture}});
  for (const auto& [glob, names] : std::map<std::string, Words>{{"dds/media/Cars/Coupe/sky.dds", {"sky"}},
                                                                {"./png/media/loose.png", {"loose"}},
                                                                {"MEDIA/cars/coupe/PAINT/", {"body", "mask"}},
                                                                {"*/paint", {"body", "mask"}},
                                                                {"body", {"body"}},
                                                                {"*quality[2-9]", {"road_quality2"}},
                                                                {"*pe/?o?.dds", {"fog"}},
                                                                {"odd/a[1]", {"a[1]"}},
                                                                {"été", {"ÉTÉ"}},
                                                                {"media/Car", {}}}) {
    EXPECT_EQ(listed(glob), names) << glob;
  }
  EXPECT_EQ(listed("dds").size(), 10U);
}

TEST_F(Commands, ACatalogPathSelectsOnlyItsTexture) {
  add_zip("car.zip", {{"door.pb", texture}});
  write_file(box.source() / "door.pb", texture);
  EXPECT_EQ(listed("dds/door.dds"), Words{"door"});
  EXPECT_EQ(listed("door.dds"), (Words{"door", "door"}));
  EXPECT_EQ(listed("dds/car"), Words{"door"});
  EXPECT_EQ(listed("dds/car.dds"), Words{});
  add_zip("dds.zip", {{"door.pb", texture}, {"b1.pb", texture}, {"b[1].pb", texture}});
  EXPECT_EQ(listed("dds/door.dds"), Words{"door"});
  EXPECT_EQ(listed("dds/dds/b[1].dds"), Words{"b[1]"});
}

TEST_F(Commands, ATildeInTheIndexFolderMeansHome) {
  EXPECT_EQ(box.mipfs({"list", "source", "-o", "flip,index_dir=~/index"}).exit_code, 0);
  EXPECT_EQ(files_below(box.path() / "home/index").size(), 1U);
}

TEST_F(Commands, AGlobThatMatchesNothingGetsAHint) {
  const Outcome outcome = box.mipfs({"list", "source", "road"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(split(outcome.out, '\n').size(), 1U);
  EXPECT_EQ(outcome.err, "mipfs: no texture matches 'road'; try '*road*'\n");
  EXPECT_EQ(box.mipfs({"list", "source", "zebra"}).err, "mipfs: no texture matches 'zebra'\n");
}

TEST_F(Commands, JsonHasTheCatalogsCells) {
  const Words lines = split(box.mipfs({"list", "source"}).out, '\n');
  const Json rows = Json::parse(box.mipfs({"list", "source", "--json"}).out);
  ASSERT_EQ(rows.size(), 8U);
  for (size_t at = 0; at < rows.size(); ++at) {
    Words columns;
    Words cells;
    for (const auto& [column, cell] : rows[at].items()) {
      columns.push_back(column);
      cells.push_back(cell.is_number() ? cell.dump() : "");
      if (cell.is_string()) cells.back() = cell.get<std::string>();
    }
    EXPECT_EQ(columns, split(lines[0], '\t'));
    EXPECT_EQ(cells, split(lines.at(at + 1) + "\t", '\t'));
    EXPECT_TRUE(rows[at]["width"].is_number() && rows[at]["guid"].is_null());
  }
}

TEST_F(Commands, HostileNamesBreakNeitherJsonNorATerminal) {
  add_zip("q\"\\\n\x1b\xff.zip", {{"\"a\"\t\r\n.pb", texture}, {"b\"\n\x1b\xfe.pb", ByteVector(99)}});
  const Json rows = Json::parse(box.mipfs({"list", "source", "q*", "--json"}).out);
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_THAT(rows[0]["path"].get<std::string>(), ::testing::EndsWith("/\"a\"___.dds"));
  EXPECT_EQ(rows[0]["source"], R"(q"\\x0A\x1B\xFF.zip)");
  EXPECT_EQ(Json::parse(box.mipfs({"check", "source", "--json"}).out)["problems"], 1);
  for (const Words& command : {Words{"list", "source"}, {"info", "source", "q*"}, {"check", "source"}}) {
    const std::string out = box.mipfs(command).out;
    EXPECT_THAT(out, HasSubstr(R"(\x1B\xFF.zip)"));
    EXPECT_EQ(out.find_first_of("\x1b\xfe\xff"), std::string::npos) << out;
  }
}

TEST_F(Commands, InfoFindsATextureByAnyOfItsPaths) {
  const std::string text = box.mipfs({"info", "source", "dds/media/Cars/Coupe/sky.dds"}).out;
  EXPECT_THAT(
      text, AllOf(HasSubstr("shape   cube\n"), HasSubstr("format  BC6H_UF16\n"),
                  HasSubstr("mips/media/Cars/Coupe/sky/ (30 files)\n"), ContainsRegex("\n +5 +4 +1x1 +16 ")));
  for (const char* path : {"sky", "exr/media/Cars/Coupe/sky/layer003.exr", "mips/media/Cars/Coupe/sky/"}) {
    EXPECT_EQ(box.mipfs({"info", "source", path}).out, text) << path;
  }
  expect_refusal(box.mipfs({"info", "source", "road*"}), 1, "matches 2 textures");
  expect_refusal(box.mipfs({"info", "source", "zebra"}), 1, "no texture matches");
}

TEST_F(Commands, InfoSaysWhereALevelsBytesLie) {
  const std::string last = split(box.mipfs({"info", "source", "road_quality2"}).out, '\n').back();
  ASSERT_THAT(last, ContainsRegex("1x1 +8 +byte [0-9]+ of media/Tracks/GeoChunk0.minizip$"));
  const ByteVector archive = read_file(box.source() / "media/Tracks/GeoChunk0.minizip");
  const size_t offset = std::stoul(last.substr(last.find("byte") + 4));
  EXPECT_EQ(as_text(archive).substr(offset, 8),
            as_text(ForzaInstall().textures.at("media/tracks/road_quality2").level(0, 5)));
}

TEST_F(Commands, CheckSumsUpASoundSource) {
  uint64_t bytes = 0;
  for (const auto& [path, made] : ForzaInstall().textures) bytes += made.pixels.size();
  const Outcome outcome = box.mipfs({"check", "source", "--json"});
  EXPECT_EQ(outcome.exit_code, 0);
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report["by_game"], Json({{"forza", {{"textures", 8}, {"bytes", bytes}}}}));
  EXPECT_EQ(report["by_format"]["BC1_UNORM_SRGB"]["textures"], 2);
  EXPECT_THAT(box.mipfs({"check", "source"}).out, ContainsRegex("8 textures .*, 0 unreadable, 0 problems\n"));
}

TEST_F(Commands, CheckFindsDamageThatOnlyReadingShows) {
  add_zip("bad.zip", {{.name = "stored.pb", .data = texture, .codec = Codec::stored, .crc = 1},
                      {.name = "packed.pb", .data = texture, .crc = 2}});
  const Outcome outcome = box.mipfs({"check", box.source()});
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("2 unreadable, 0 problems"), HasSubstr("bad.zip: dds/bad/stored.dds"),
                    HasSubstr("CRC"), Not(HasSubstr(box.path()))));
  EXPECT_EQ(box.mipfs({"check", "source", "-o", "no_checksums"}).exit_code, 0);
}

TEST_F(Commands, CheckGroupsProblemsByCause) {
  std::vector<ArchiveEntry> entries;
  for (uint16_t method = 50; method < 55; ++method) {
    entries.push_back({.name = std::to_string(method) + ".pb", .data = texture, .method = method});
  }
  add_zip("bad.zip", entries);
  const Outcome outcome = box.mipfs({"check", "source", "--json"});
  EXPECT_EQ(outcome.exit_code, 3);
  const Json causes = Json::parse(outcome.out)["problems_by_cause"];
  ASSERT_EQ(causes.size(), 1U);
  EXPECT_EQ(causes[0]["count"], 5);
  EXPECT_EQ(causes[0]["cause"], "compression method N is not supported");
  EXPECT_EQ(causes[0]["examples"].size(), 3U);
  EXPECT_EQ(causes[0]["examples"][0]["entry"], "50.pb");
}

TEST_F(Commands, HelpAndVersionGoToStandardOutput) {
  for (const Words& words : {Words{"--help"}, {"-h"}, {"--version"}, {"extract", "--help"}}) {
    const Outcome outcome = box.mipfs(words);
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.out, HasSubstr("mipfs "));
    EXPECT_EQ(outcome.err, "");
  }
  EXPECT_THAT(box.mipfs({"-V"}).out, ::testing::MatchesRegex("mipfs [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Commands, MistakesAndFailuresHaveTheirOwnCodes) {
  expect_refusal(box.mipfs({"list"}), 2, "SOURCE is required; see 'mipfs list --help'");
  expect_refusal(box.mipfs({"help"}), 2, "mipfs --help");
  expect_refusal(box.mipfs({"list", "source", "-o", "allow_other"}), 2, "allow_other");
  expect_refusal(box.mipfs({"games", "extra"}), 2, "extra");
  expect_refusal(box.mipfs({"check", "missing"}), 1, "missing: No such file");
  expect_refusal(shell(R"("$0" list source >/dev/full)"), 1, "No space left");
  expect_refusal(shell(R"("$0" --version >/dev/full)"), 1, "No space left");
}

TEST_F(Commands, AClosedPipeEndsThemQuietly) {
  // Waiting for the reader to end first makes even the shortest output meet a closed pipe.
  const std::string closed_pipe = "exec > >(:); wait $!; ";
  for (const std::string command :
       {"list source", "check source", "info source sky", "extract source out", "--help"}) {
    for (const char* handling : {"default", "ignore"}) {
      const Outcome outcome =
          shell(closed_pipe + fmt::format(R"(env --{}-signal=PIPE "$0" {})", handling, command));
      EXPECT_THAT(outcome.exit_code, ::testing::AnyOf(1, 128 + SIGPIPE)) << command;
      EXPECT_EQ(outcome.err, "") << command;
    }
  }
}

}  // namespace
}  // namespace mipfs::testing
