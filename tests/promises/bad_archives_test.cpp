// Archives that are damaged or were made to do harm. mipfs runs under caps on memory and processor time.
#include <set>

#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/fixtures/pack.hpp"
#include "tests/promises/checks.hpp"

namespace mipfs::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr TextureInfo tiny{Dxgi::bc1_unorm, 4, 4};

class CappedTest : public MountTest {
 protected:
  /// Gives the problem rows. Passing the cap on time kills the daemon, which fails the test.
  std::string mount_capped(const Files& files) {
    write_files(box.source(), files);
    box.launch_with(sanitized ? Words{"prlimit", "--cpu=300"}
                              : Words{"prlimit", "--cpu=15", "--data=268435456"});
    // Each thread's stack counts as memory.
    box.mount({"-o", "threads=2"});
    std::string problems = read_text(box / "problems.tsv");
    EXPECT_EQ(problems.find("not enough memory"), std::string::npos);
    return problems;
  }

  Random random{1};
  Sandbox box;
};

class BadArchive : public CappedTest, public ::testing::WithParamInterface<Container> {};

// NOLINTNEXTLINE(misc-misleading-bidirectional): it is escaped, so it cannot turn this source around
constexpr const char* right_to_left = "\xe2\x80\xae";

/// No escape, no bell, no carriage return, no C1 control, no change of direction and no broken UTF-8.
void expect_harmless(std::string_view text) {
  for (const std::string_view bad : {"\x1b", "\a", "\r", "\x7f", "\xc2\x9b", right_to_left, "\xff"}) {
    EXPECT_EQ(text.find(bad), std::string_view::npos) << ::testing::PrintToString(bad);
  }
}

void expect_table(const std::string& text, size_t rows) {
  expect_harmless(text);
  const Words lines = split(text, '\n');
  ASSERT_EQ(lines.size(), 1 + rows);
  for (const std::string& line : lines) {
    EXPECT_EQ(std::ranges::count(line, '\t'), std::ranges::count(lines[0], '\t')) << line;
    for (const std::string& cell : split(line, '\t')) EXPECT_NE(cell.find_first_of("=+-@\""), 0U) << line;
  }
}

Words hostile_names() {
  std::string deep;
  for (int level = 0; level < 400; ++level) deep += "d/";
  return {"../../../outside",
          "/etc/absolute",
          R"(C:\..\drive)",
          "..",
          "tab\there",
          "line\nbreak\r",
          "\x1b[2J\x1b]0;title\a\x7f",
          std::string("\xc2\x9b") + right_to_left,
          "\xff\xfe",
          "=1+1",
          "@SUM(A1)",
          std::string(300, 'n'),
          std::string(300, 'n') + "2",
          deep + "leaf",
          "both",
          "both/inner",
          "both.dds/inner",
          "both.png/inner",
          "BOTH"};
}

TEST_P(BadArchive, HostileNamesBecomeSafeOnesInEveryViewAndTable) {
  const std::string stem = "=\x1b[31m\t\n\xff";
  std::vector<NamedTexture> textures;
  for (const std::string& name : hostile_names()) {
    textures.push_back({name, make_texture(random, {Dxgi::rgba16_float, 2, 2})});
  }
  Files files;
  add_below(files, "game", GetParam().write(stem, textures, true));
  files[stem + " ruined.zip"] = forza_zip({{stem + ".pb", {1, 2, 3}}});
  expect_table(mount_capped(files), 1);
  expect_table(read_text(box / "catalog.tsv"), textures.size());

  for (const char* view : {"dds", "mips", "png", "exr", "thumbs"}) {
    const Words paths = files_below(box / view);
    EXPECT_EQ(std::set(paths.begin(), paths.end()).size(), textures.size()) << view;
    for (const std::string& path : paths) {
      expect_harmless(path);
      EXPECT_EQ(path.find_first_of("\t\n"), std::string::npos);
    }
  }
  std::multiset<ByteVector> pixels;
  for (const std::string& path : files_below(box / "dds")) {
    const ByteVector file = read_file(box / "dds" / path);
    pixels.emplace(file.end() - 32, file.end());
  }
  for (const auto& [name, texture] : textures) EXPECT_EQ(pixels.count(texture.pixels), 1U) << name;

  // A real file system takes every name, and nothing lands outside the folder.
  fs::create_directory(box.path() / "copy");
  for (const Words& command :
       {Words{"list", "source"}, Words{"check", "source"}, Words{"extract", "source", "copy/of"},
        Words{"info", "source", "dds/" + files_below(box / "dds").at(0)}}) {
    const Outcome outcome = box.mipfs(command);
    EXPECT_NE(outcome.out + outcome.err, "") << command[0];
    expect_harmless(outcome.out + outcome.err);
  }
  EXPECT_EQ(files_below(box.path() / "copy/of").size(), textures.size());
}

TEST_P(BadArchive, AHundredThousandClashingNamesAllAppear) {
  const size_t count = sanitized ? 10'000 : 100'000;
  mount_capped(
      GetParam().write("a", std::vector(count, NamedTexture{"same", make_texture(random, tiny)}), false));
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(box / "dds")) {
    if (entry.is_regular_file()) names.insert(entry.path().native());
  }
  EXPECT_EQ(names.size(), count);
}

TEST_P(BadArchive, AnyCountSizeOrOffsetMayBeHuge) {
  const Files good = GetParam().write("a", {{"b", make_texture(random, Dxgi::bc1_unorm, 8, 8)}}, false);
  Files all;
  for (const auto& [path, bytes] : good) {
    for (size_t at = 0; at + 4 <= bytes.size(); at += 4) {
      for (const uint32_t huge : {0xFFFFFFFFU, 0x3FFFFFFFU}) {
        Files copy = good;
        store(&copy[path][at], huge);
        add_below(all, std::to_string(all.size()), copy);
      }
    }
  }
  EXPECT_GT(split(mount_capped(all), '\n').size(), 5U);
  ByteVector bytes;
  for (const std::string& path : files_below(box / "dds")) {
    EXPECT_THAT(try_read(box / "dds" / path, bytes), ::testing::AnyOf(0, EIO)) << path;
  }
}

TEST_P(BadArchive, NoViewOfAnEntryThatFailsItsChecksumEndsWithWrongBytes) {
  if (!GetParam().has_checksums) GTEST_SKIP() << "this kind of archive has no checksum";
  // Bytes that do not shrink are stored as they are, so that only the checksum can notice the damage.
  MadeTexture texture = make_texture(random, {Dxgi::rgba16_float, 128, 128, 3});
  std::ranges::generate(texture.pixels, [&] { return static_cast<uint8_t>(random()); });
  Files files = GetParam().write("a", {{"b", texture}}, true);
  write_files(box.source(), files);
  const Files tree = right_tree(box.source());
  ByteVector& archive = files.begin()->second;
  archive[archive.size() / 2] ^= 0x10;
  mount_capped(files);

  for (const auto& [path, right] : tree) {
    ByteVector bytes;
    const int error = try_read(box / path, bytes);
    const bool spared = path.ends_with(".tsv") || path.ends_with("mip01.dds") || path.ends_with("mip02.dds");
    EXPECT_TRUE(error == EIO || (spared && bytes == right)) << path << ", errno " << error;
  }
  EXPECT_THAT(box.unmount(), HasSubstr("cannot read dds/a/b.dds: "));
}

INSTANTIATE_TEST_SUITE_P(Promises, BadArchive, each_of(containers()), ::testing::PrintToStringParamName());

using Limits = CappedTest;

TEST_F(Limits, WhatIsPastThemIsAProblemRowThatNamesTheLimit) {
  const auto declaring = [&](const TextureInfo& info) { return dds_of({info, ByteVector(64)}); };
  const ByteVector small = swatchbin(make_texture(random, tiny));
  const std::string problems =
      mount_capped({{"side.dds", declaring({Dxgi::bc1_unorm, 32772, 4})},
                    {"layers.dds", declaring({Dxgi::bc1_unorm, 4, 4, 1, Shape::array, 2049})},
                    {"bytes.dds", declaring({Dxgi::rgba32_float, 32768, 32768})},
                    {"a.zip", forza_zip({{.name = "huge.pb", .data = small, .declared_size = 3U << 30},
                                         {.name = "impossible.pb", .data = small, .declared_size = 1U << 30},
                                         {"good.pb", small}})}});
  using ::testing::ContainsRegex;
  EXPECT_THAT(split(problems, '\n'),
              ::testing::IsSupersetOf({ContainsRegex("^side.*32768"), ContainsRegex("^layers.*2048"),
                                       ContainsRegex("^bytes.*2 GiB"), ContainsRegex("huge.*2 GiB"),
                                       ContainsRegex("impossible.*deflate bytes can give")}));
  EXPECT_THAT(files_below(box / "dds"), ::testing::ElementsAre("a/good.dds"));
}

TEST_F(Limits, AStreamThatOutgrowsItsDeclaredSizeIsNotFollowed) {
  ByteVector data = swatchbin(make_texture(random, tiny));
  const auto declared = static_cast<uint32_t>(data.size());
  data.resize(8 << 20);
  mount_capped(
      {{"a.zip", forza_zip({{.name = "bomb.pb", .data = std::move(data), .declared_size = declared}})}});
  ByteVector bytes;
  EXPECT_EQ(try_read(box / "dds/a/bomb.dds", bytes), EIO);
  EXPECT_THAT(box.unmount(), ::testing::AllOf(HasSubstr("bomb.dds"), Not(HasSubstr("memory"))));
}

TEST_F(Limits, ALoopOfForgeTablesKeepsWhatCameBeforeIt) {
  AnvilMaker make(AnvilGame::wildlands, random);
  ForgeWriter writer({AnvilGame::wildlands});
  ByteVector forge = writer.add_texture(make.small_map("Wall")).finish();
  constexpr uint64_t first_set = 1050 + 44;
  store(&forge[first_set + 16], first_set);
  EXPECT_THAT(mount_capped({{"DataPC.forge", forge}}), HasSubstr("loops back"));
  EXPECT_THAT(files_below(box / "dds"), ::testing::ElementsAre("DataPC/Wall.dds"));
}

/// A GeoChunk whose entries are all one deflate stream.
Files sharing_one_stream(uint32_t entries, Bytes stream, size_t decoded_size) {
  const uint32_t data_at = 32 + 8 + 8 + 12 * (entries + 1);
  ByteWriter out;
  out.text("PGZP").u32(101).u32(32).u32(entries).u32(0).u32(entries).u32(1).u32(0).zeros(8).u64(data_at);
  for (uint32_t entry = 0; entry < entries; ++entry) out.u32(0).u32(decoded_size).u16(8).u16(0);
  return {{"GeoChunk0.minizip", out.u32(stream.size()).zeros(8).bytes(stream).take()}};
}

TEST_F(Limits, EntriesThatShareOneEndlessStreamAreNotEachDecoded) {
  ByteWriter empty_blocks;
  while (empty_blocks.size() < 2 << 20) empty_blocks.u8(0).u16(0).u16(0xFFFF);
  EXPECT_THAT(mount_capped(sharing_one_stream(50'000, empty_blocks.written(), 1000)),
              HasSubstr("entries overlap"));
}

TEST_F(Limits, EntriesThatShareOneCrowdedBundleDoNotFillTheMemory) {
  const ByteVector bundle = grub_bundle(std::vector(256, pc_texture_blob(make_texture(random, tiny))));
  EXPECT_THAT(mount_capped(sharing_one_stream(20'000, pack(Codec::deflate, bundle), bundle.size())),
              HasSubstr("entries overlap"));
}

}  // namespace
}  // namespace mipfs::testing
