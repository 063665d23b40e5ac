// Counts of decodes and pushes: what makes reading fast, and what keeps it from wasting work.
#include <set>

#include "fs/decode_ahead.hpp"
#include "fs/open_files.hpp"
#include "fs/push_ahead.hpp"
#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/mount.hpp"

namespace mipfs::testing {
namespace {

constexpr TextureInfo small{Dxgi::bc7_unorm, 32, 32, 6};
constexpr TextureInfo medium{Dxgi::bc7_unorm, 256, 128, 9};
constexpr TextureInfo large{Dxgi::bc7_unorm, 512, 512, 10};
constexpr size_t request = 128 << 10;

Node dds(uint32_t texture) { return {0, texture, Node::Kind::texture}; }

/// Stands in for the kernel, and lets all background work finish after each request.
class Reading {
 public:
  Reading(const Files& source, size_t cache_bytes)
      : box(source), install(box.source(), {.cache_bytes = cache_bytes}) {}
  Reading(const TextureInfo& info, size_t count, size_t cache_bytes = 64 << 20)
      : Reading(zip_with(info, count), cache_bytes) {}

  static Files zip_with(const TextureInfo& info, size_t count) {
    Random random(1);
    return {{"a.zip", zip_of_textures(random, info, count)}};
  }

  size_t read(Node file, uint64_t offset, size_t size, int reader = 1) {
    if (pushed.contains(file)) return 0;
    ++requests;
    push_ahead.on_read(file, offset, size);
    decode_ahead.on_read(file, offset, size);
    jobs.wait_until_idle();
    return files.read(file, offset, size, reader).size();
  }

  void read_whole(Node file) {
    for (uint64_t offset = 0; read(file, offset, request) == request;) offset += request;
  }

  uint64_t decodes() const { return install.storage().blocks_decoded(); }

  Sandbox box;
  Install install;
  Tree tree{install, {}};
  OpenFiles files{tree};
  std::map<Node, ByteVector> pushed;
  size_t requests = 0;
  JobQueue jobs{1};
  DecodeAhead decode_ahead{tree, jobs};
  PushAhead push_ahead{tree, jobs,
                       [this](Node file, Bytes bytes) { pushed[file].assign(bytes.begin(), bytes.end()); }};
};

TEST(Reading, AllViewsOfOneTextureShareOneDecodeAndTouchNoOther) {
  Reading r(large, 4);
  for (size_t view = 0; view < views().size(); ++view) {
    for (const Node file : r.tree.files_of(static_cast<uint8_t>(view), 3)) r.read_whole(file);
  }
  EXPECT_EQ(r.decodes(), 1U);
  EXPECT_EQ(r.files.count(), 0U);
}

TEST(Reading, OneTextureStartsNothingAhead) {
  Reading r(large, 4);
  r.read_whole(dds(0));
  r.read_whole(dds(0));
  EXPECT_EQ(r.decodes(), 1U);
}

TEST(Reading, HeadersNeitherDecodeEntriesNorFillTheCache) {
  for (const TextureInfo& info : {medium, large}) {
    Reading r(info, 12);
    for (uint32_t texture = 0; texture < 12; ++texture) r.read(dds(texture), 0, 16 << 10);
    EXPECT_TRUE(r.pushed.empty());
    EXPECT_EQ(r.install.storage().cached_bytes(), 0U);
    EXPECT_LE(r.files.count(), 2U);
  }
}

TEST(Reading, SmallEntriesTakeOnlyACornerOfTheCache) {
  Reading r(small, 600, 1 << 20);
  for (uint32_t texture = 0; texture < 600; ++texture) r.read_whole(dds(texture));
  EXPECT_LE(r.install.storage().cached_bytes(), 128U << 10);
}

TEST(Reading, EntriesLargerThanTheCacheAreDecodedOnceEvenSideBySide) {
  Reading r(large, 2, 1000);
  for (uint64_t offset = 0; offset < large.total_bytes(); offset += request) {
    r.read(dds(0), offset, request);
    r.read(dds(1), offset, request);
  }
  EXPECT_EQ(r.decodes(), 2U);
}

TEST(Reading, ASweepOfLargeTexturesFindsThemDecoded) {
  Reading r(large, 20, 10 * large.total_bytes());
  for (uint32_t texture = 0; texture < 20; ++texture) {
    const uint64_t before = r.decodes();
    EXPECT_TRUE(texture < 2 || before > texture) << texture;
    EXPECT_LE(before, texture + 5);
    r.read_whole(dds(texture));
  }
  EXPECT_EQ(r.decodes(), 20U);
}

/// One forge, whose chunks decode one by one.
Files forge_with(const TextureInfo& info, size_t count) {
  Random random(1);
  AnvilMaker make(AnvilGame::riders, random);
  ForgeWriter forge({AnvilGame::riders});
  for (size_t at = 0; at < count; ++at) forge.add_texture(make.map(std::to_string(10 + at), info, 1));
  return {{"DataPC.forge", forge.finish()}};
}

TEST(Reading, ASweepFindsChunksDecoded) {
  Reading r(forge_with(large, 8), 64 << 20);
  for (uint32_t texture = 0; texture < 2; ++texture) r.read_whole(dds(texture));
  const uint64_t before = r.decodes();
  for (uint64_t offset = 0; offset < large.total_bytes(); offset += request)
    r.files.read(dds(2), offset, request, 1);
  EXPECT_EQ(r.decodes(), before);
}

TEST(Reading, ASweepReadsStoredEntriesOnce) {
  Random random(1);
  std::vector<ArchiveEntry> entries(8, {"", swatchbin(make_texture(random, large)), Codec::stored});
  for (size_t at = 0; at < entries.size(); ++at) entries[at].name = fmt::format("{}.pb", at);
  Reading r({{"a.zip", forza_zip(entries)}}, 64 << 20);
  for (uint32_t texture = 0; texture < 8; ++texture) r.read_whole(dds(texture));
  EXPECT_LT(r.install.storage().bytes_read(), 9 * large.total_bytes());
}

TEST(Reading, ASweepLeavesLittleBehindInTheCache) {
  for (const Files& source : {Reading::zip_with(large, 20), forge_with(large, 20)}) {
    Reading r(source, 64 << 20);
    for (uint32_t texture = 0; texture < 20; ++texture) r.read_whole(dds(texture));
    EXPECT_LT(r.install.storage().cached_bytes(), 3 * large.total_bytes());
  }
}

TEST(Reading, ASweepOfThumbnailsLeavesTheTopLevelsUnread) {
  constexpr TextureInfo huge{Dxgi::bc7_unorm, 1024, 1024, 11};
  Reading r(forge_with(huge, 8), 64 << 20);
  for (uint32_t texture = 0; texture < 8; ++texture) r.read_whole(r.tree.files_of(4, texture).at(0));
  EXPECT_LT(r.install.storage().bytes_read(), 8 * huge.total_bytes() / 3);
}

TEST(Reading, ASweepOfSmallFilesIsMostlyPushed) {
  for (const uint8_t view : {uint8_t{0}, uint8_t{1}, uint8_t{4}}) {
    Reading r(small, 600);
    size_t count = 0;
    for (std::optional<Node> file = r.tree.files_of(view, 0).at(0); file;
         file = r.tree.next_file(*file), ++count) {
      r.read_whole(*file);
    }
    EXPECT_LT(r.requests, count / 4);
    EXPECT_EQ(r.decodes(), 600U);
    for (const auto& [file, bytes] : r.pushed) ASSERT_EQ(bytes, read_all(*r.tree.open(file)));
  }
}

TEST(Reading, ScatteredSmallFilesPushNothing) {
  Reading r(small, 300);
  for (uint32_t texture = 0; texture < 300; texture += 7) r.read_whole(dds(texture));
  EXPECT_TRUE(r.pushed.empty());
}

TEST(Reading, NoFileOfADamagedEntryCanBeFinishedOrIsPushed) {
  Random random(1);
  for (const Codec codec : {Codec::stored, Codec::deflate}) {
    std::vector<ArchiveEntry> entries;
    for (int at = 10; at < 50; ++at)
      entries.push_back({fmt::format("{}.pb", at), swatchbin(make_texture(random, small)), codec});
    entries.push_back(
        {"99.pb", swatchbin(make_texture(random, {Dxgi::bc6h_uf16, 128, 128, 8, Shape::cube, 6})), codec});
    entries[9].crc = entries[40].crc = 1;
    Reading r({{"a.zip", forza_zip(entries)}}, 1 << 20);
    for (uint32_t texture = 0; texture < 9; ++texture) r.read_whole(dds(texture));
    EXPECT_FALSE(r.pushed.empty());
    EXPECT_THAT([&] { r.read_whole(dds(9)); }, breaks_rule("CRC-32"));
    for (size_t view = 0; view < views().size(); ++view) {
      const Node file = r.tree.files_of(static_cast<uint8_t>(view), 40).at(0);
      EXPECT_THAT([&] { r.read_whole(file); }, breaks_rule("CRC-32")) << r.tree.path(file);
    }
  }
}

}  // namespace
}  // namespace mipfs::testing
