#include "fs/tree.hpp"

#include <gmock/gmock.h>

#include <set>

#include "formats/codecs/checksum.hpp"
#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/samples.hpp"

namespace mipfs::testing {
namespace {

using ::testing::ElementsAre;

class TreeTest : public ::testing::Test {
 protected:
  Node at(std::string_view path) const {
    const std::optional<Node> node = tree.resolve(path);
    if (!node) throw std::out_of_range(std::string(path));
    return *node;
  }

  Words names_in(std::string_view path) const {
    Words names;
    tree.list(at(path), 0,
              [&](std::string_view name, Node, uint64_t) { return !names.emplace_back(name).empty(); });
    return names;
  }

  /// Takes one entry at a time, so that every position is resumed from.
  void walk(Node folder, const std::function<void(Node)>& visit) const {
    for (std::optional<uint64_t> position = 0; position;) {
      const uint64_t start = *position;
      position.reset();
      tree.list(folder, start, [&](std::string_view name, Node node, uint64_t resume) {
        position = resume;
        EXPECT_EQ(tree.lookup(folder, name), node);
        EXPECT_EQ(tree.parent(node), folder);
        visit(node);
        if (tree.attributes(node).is_folder) walk(node, visit);
        return false;
      });
    }
  }

  ByteVector read(std::string_view path) const { return read_all(*tree.open(at(path))); }

  ForzaInstall forza;
  Sandbox box{forza.files};
  Install install{box.source(), {}};
  Tree tree{install, {}};
};

TEST_F(TreeTest, HasTheDocumentedNames) {
  EXPECT_THAT(names_in(""),
              ElementsAre("catalog.tsv", "problems.tsv", "dds", "mips", "png", "exr", "thumbs"));
  EXPECT_THAT(names_in("dds/media/Cars/Coupe"), ElementsAre("fog.dds", "sky.dds", "paint"));
  EXPECT_THAT(names_in("mips/media/Cars/Coupe/paint/mask"),
              ElementsAre("mip00.dds", "mip01.dds", "mip02.dds"));
  EXPECT_EQ(names_in("mips/media/Cars/Coupe/sky").at(6), "layer001_mip01.dds");
  EXPECT_THAT(names_in("png/media/tracks"), ElementsAre("lut", "road_quality1.png", "road_quality2.png"));
  EXPECT_EQ(names_in("png/media/tracks/lut").back(), "layer003.png");
  EXPECT_THAT(names_in("thumbs/media/Cars/Coupe"), ElementsAre("fog.png", "sky.png", "paint"));
}

TEST_F(TreeTest, ExrShowsOnlyFloatsAndTheFoldersAboveThem) {
  EXPECT_THAT(names_in("exr/media/Cars/Coupe"), ElementsAre("sky"));
  for (const char* path :
       {"exr/media/Cars/Coupe/paint", "exr/media/loose.exr", "exr/media/Cars/Coupe/sky.exr",
        "dds/media/loose", "dds/media/loose.dds/x", "mips/media/loose.dds", "mips/media/loose/mip01.dds",
        "mips/media/loose/mip0.dds", "catalog.tsv/x"}) {
    EXPECT_EQ(tree.resolve(path), std::nullopt) << path;
  }
}

TEST_F(TreeTest, EveryNodeHasOneInodeOnePathAndAnExactSizeWithoutReading) {
  std::set<uint64_t> inodes{Node().inode()};
  std::vector<Node> files;
  walk({}, [&](Node node) {
    EXPECT_TRUE(inodes.insert(node.inode()).second);
    EXPECT_EQ(Node::from_inode(node.inode()), node);
    EXPECT_EQ(tree.resolve(tree.path(node)), node);
    if (!tree.attributes(node).is_folder) files.push_back(node);
  });
  EXPECT_EQ(install.storage().bytes_read(), 0U);
  ASSERT_GT(files.size(), 100U);
  for (const Node file : files) EXPECT_EQ(read_all(*tree.open(file)).size(), tree.attributes(file).size);
}

TEST_F(TreeTest, NextFileFollowsTheWalk) {
  for (const View& view : views()) {
    std::optional<Node> last;
    walk(at(view.name), [&](Node node) {
      if (tree.attributes(node).is_folder) return;
      EXPECT_TRUE(!last || (tree.next_file(*last) == node && *last < node)) << tree.path(node);
      last = node;
    });
    EXPECT_EQ(tree.next_file(last.value_or(Node())), std::nullopt);
  }
}

TEST_F(TreeTest, DdsAndMipsHoldTheGamesOwnBytes) {
  for (const auto& [path, texture] : forza.textures) {
    ByteVector whole = dds_header(texture.info, DdsStyle::compatible);
    whole.insert(whole.end(), texture.pixels.begin(), texture.pixels.end());
    EXPECT_EQ(read("dds/" + path + ".dds"), whole) << path;

    uint32_t surface = 0;
    for (const std::string& name : names_in("mips/" + path)) {
      const uint32_t level = surface % texture.info.mips;
      ByteWriter expected;
      expected.bytes(dds_header(texture.info.level(level), DdsStyle::compatible));
      expected.bytes(texture.level(surface++ / texture.info.mips, level));
      EXPECT_EQ(read(fmt::format("mips/{}/{}", path, name)), expected.take()) << path << name;
    }
    EXPECT_EQ(surface, texture.info.layers * texture.info.mips);
  }
}

TEST_F(TreeTest, TheCatalogDescribesEachTexture) {
  const ByteVector text = read("catalog.tsv");
  const std::string hash =
      std::to_string(crc32_of(bytes_of(R"(game:\media\cars\coupe\paint\body.swatchbin)")));
  EXPECT_THAT(std::string(as_text(text)),
              ::testing::AllOf(
                  ::testing::StartsWith("path\twidth\theight\tdepth\tlayers\tmips\tshape\tformat\tbytes\t"
                                        "game\tsource\tid\tguid\ttier\tnotes\n"),
                  ::testing::HasSubstr("\ndds/media/Cars/Coupe/paint/body.dds\t64\t32\t1\t1\t7\t2d\t"
                                       "BC7_UNORM_SRGB\t2916\tforza\tmedia/Cars/Coupe.zip\t" +
                                       hash + "\t\t\tclamp\n")));
  const auto rows = parse_table(as_text(text));
  ASSERT_EQ(rows.size(), forza.textures.size());
  EXPECT_EQ(rows[5].at("notes"), "likely-placeholder");
  EXPECT_EQ(rows[6].at("tier"), "1");
  EXPECT_EQ(rows[6].at("id"), rows[7].at("id"));
  EXPECT_EQ(as_text(read("problems.tsv")), "source\tentry\treason\n");
}

TEST(Tree, ATextureInSeveralFilesHasTheTimeOfTheNewest) {
  Random random(1);
  const AnvilMap map = AnvilMaker(AnvilGame::breakpoint, random).small_map("Wall", 1);
  const Sandbox box({{"Wall.TextureMap", texture_map_record(AnvilGame::breakpoint, map).loose_bytes()},
                     {"Wall.CompiledMip", compiled_mip_record(AnvilGame::breakpoint, map, 0).loose_bytes()}});
  for (const auto& [newer, hours] : {std::pair("Wall.CompiledMip", 1), std::pair("Wall.TextureMap", 2)}) {
    const auto time = std::chrono::system_clock::now() + std::chrono::hours(hours);
    std::filesystem::last_write_time(box.source() / newer, std::chrono::file_clock::from_sys(time));
    const Install install(box.source(), {});
    EXPECT_EQ(Tree(install, {}).attributes({0, 0, Node::Kind::texture}).modified.tv_sec,
              std::chrono::system_clock::to_time_t(time));
  }
}

TEST(Catalog, ShowsGuidsAndMarksPlaceholdersByName) {
  Random random(1);
  const Guid stored{0xB8, 0x5E, 0xD9, 0xB2, 0x67, 0xC6, 0x74, 0x46,
                    0x84, 0x6C, 0x5C, 0xDB, 0x38, 0xD4, 0xAC, 0xA3};
  const ByteVector texture = swatchbin(make_texture(random, Dxgi::r8_unorm, 9, 8), {2, 0, 1, stored});
  const Sandbox box({{"a_Default_n.pb", texture}, {"b.pb", texture}});
  const Install install(box.source(), {});
  const auto rows = parse_table(as_text(read_all(*table_file(Tree(install, {}).catalog()))));
  EXPECT_EQ(rows.at(0).at("guid"), "b2d95eb8-c667-4674-846c-5cdb38d4aca3");
  EXPECT_EQ(rows.at(0).at("notes"), "premultiplied,likely-placeholder");
  EXPECT_EQ(rows.at(1).at("notes"), "premultiplied");
}

TEST(TableFile, AnyRangeMatchesTheWholeText) {
  constexpr std::array<std::string_view, 2> columns{"number", "text"};
  Random random(1);
  for (const uint32_t rows : {0U, 1U, 16U, 333U}) {
    const mipfs::Table table{"", columns, rows, [](uint32_t row, CellSink& cells) {
                               cells.number(row);
                               cells.text(std::string(row % 37, 'x'));
                             }};
    std::string text = "number\ttext\n";
    for (uint32_t row = 0; row < rows; ++row)
      text += fmt::format("{}\t{}\n", row, std::string(row % 37, 'x'));
    const SourcePtr file = table_file(table);
    ASSERT_EQ(file->size(), text.size());
    for (int round = 0; round < 100; ++round) {
      const size_t start = random() % text.size();
      const size_t size = random() % (text.size() - start + 1);
      ASSERT_EQ(as_text(file->view(start, size)), text.substr(start, size));
    }
  }
}

}  // namespace
}  // namespace mipfs::testing
