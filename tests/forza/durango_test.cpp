#include "formats/forza/durango.hpp"

#include "tests/fixtures/files.hpp"
#include "tests/fixtures/forza_durango.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/samples.hpp"

namespace mipfs::testing {
namespace {

using Offsets = std::vector<uint64_t>;
using ::testing::HasSubstr;

class Durango : public ::testing::Test {
 protected:
  static MemoryInstall scan(const GrubBlob& blob) {
    return MemoryInstall({{"one.swatchbin", grub_bundle({blob})}});
  }
  static ByteVector& header_of(GrubBlob& blob) { return blob.metadata.at(0).second; }

  GrubBlob blob_of(const TextureInfo& info, const DurangoOptions& options = {}) {
    return durango_texture_blob(make_texture(random, info), options);
  }

  /// The header is accepted only if its layout accounts for `data_size`.
  Offsets offsets(const TextureInfo& info, uint32_t data_size, const DurangoOptions& options = {}) {
    GrubBlob blob = blob_of(info, options);
    Offsets result;
    for (const auto& level : forza::read_durango_header(header_of(blob), data_size).levels)
      result.push_back(level.offset);
    return result;
  }

  Random random{1};
};

TEST_F(Durango, MipsLieAtKnownOffsets) {
  EXPECT_EQ(offsets({Dxgi::bc7_unorm, 200, 200}, 50'176), Offsets{0});
  EXPECT_EQ(offsets({Dxgi::bc1_unorm, 256, 256, 9}, 46'080),
            (Offsets{0, 32768, 40960, 43008, 43520, 44032, 44544, 45056, 45568}));
  EXPECT_EQ(offsets({Dxgi::bc7_unorm, 200, 120, 4}, 44'032), (Offsets{0, 32768, 40960, 43008}));
  EXPECT_EQ(offsets({Dxgi::r8_unorm, 16, 16, 5}, 1280), (Offsets{0, 256, 512, 768, 1024}));
  EXPECT_EQ(offsets({Dxgi::bc7_unorm, 64, 64, 7, Shape::cube, 6}, 81'920),
            (Offsets{0, 32768, 40960, 49152, 57344, 65536, 73728}));
}

TEST_F(Durango, Mode14GivesWayTo13AtTheFourthLevelOf1024By512) {
  GrubBlob blob = blob_of({Dxgi::bc7_unorm, 1024, 512, 4}, {14});
  const auto levels = forza::read_durango_header(header_of(blob), 524'288 + 131'072 + 32'768 + 8192).levels;
  EXPECT_EQ(levels.at(2).layout.address(4, 0, 0), 8192);
  EXPECT_EQ(levels.at(3).layout.address(4, 0, 0), 256);
}

TEST_F(Durango, ChainsCubesArraysAndSplitFilesComeBack) {
  for (int round = 0; round < 30; ++round) {
    const MadeInstall made = make_durango_install(random);
    MemoryInstall install(made.files);
    for (const auto& [name, expected] : made.textures) {
      ASSERT_EQ(install.texture(name).info, expected.info);
      ASSERT_TRUE(install.pixels(name) == expected.pixels) << ::testing::PrintToString(expected.info);
    }
  }
}

TEST_F(Durango, APartMayBePaddedByItsOwnSize) {
  const MadeTexture part = make_texture(random, {Dxgi::bc1_unorm, 130, 100});
  GrubBlob blob = durango_texture_blob(part);
  GrubBlob split = blob_of({Dxgi::bc1_unorm, 260, 200, 9}, {13, 1, 1});
  ASSERT_NE(blob.data.size(), split.data.size());
  header_of(blob) = header_of(split);
  EXPECT_EQ(scan(blob).pixels("one"), part.pixels);
}

TEST_F(Durango, Mode14NeedsEveryElementButNotThePaddingAfterThem) {
  for (int round = 0; round < 20; ++round) {
    const MadeTexture texture =
        make_texture(random, {Dxgi::bc7_unorm, between(random, 1, 600), between(random, 1, 300)});
    GrubBlob blob = durango_texture_blob(texture, {14});
    blob.data.resize(blob.data.size() + 4096, 0xCD);
    EXPECT_TRUE(scan(blob).pixels("one") == texture.pixels);
    while (blob.data.back() == 0xCD) blob.data.pop_back();  // a byte that the noise never holds
    EXPECT_TRUE(scan(blob).pixels("one") == texture.pixels);
    blob.data.pop_back();
    EXPECT_THAT(scan(blob).problem_text(), HasSubstr("but the blob has"));
  }
}

TEST_F(Durango, ATranscodedBlobMustHaveItsFullSize) {
  GrubBlob blob = blob_of({Dxgi::bc7_unorm, 8, 8}, {14});
  header_of(blob)[0x20] |= 0x08;
  EXPECT_EQ(scan(blob).problem_text(), "");
  blob.data.resize(4096);
  EXPECT_THAT(scan(blob).problem_text(), HasSubstr("transcoded"));
}

TEST_F(Durango, FlagsBecomeNotes) {
  GrubBlob blob = blob_of({Dxgi::bc1_unorm, 8, 8});
  header_of(blob)[0x21] |= 0x80;
  header_of(blob)[0x22] |= 0x08;
  const MemoryInstall install = scan(blob);
  EXPECT_EQ(install.texture("one").notes, "clamp,premultiplied");
  EXPECT_EQ(install.texture("one").guid.back(), 1);
}

TEST_F(Durango, WhatIsNotKnownIsAProblem) {
  const auto problem = [&](const TextureInfo& info, uint32_t mode) {
    return scan(blob_of(info, {mode})).problem_text();
  };
  EXPECT_THAT(problem({Dxgi::bc7_unorm, 8, 8}, 8), HasSubstr("tile mode 8 is not supported"));
  EXPECT_THAT(problem({Dxgi::bc1_unorm, 8, 8}, 14), HasSubstr("not for 1 of BC1_UNORM"));
  EXPECT_THAT(problem({Dxgi::bc7_unorm, 8, 8, 1, Shape::cube, 6}, 14), HasSubstr("not for 6 of BC7_UNORM"));
  EXPECT_THAT(problem({Dxgi::bc7_unorm, 24, 8, 2}, 14), HasSubstr("not for 24x8"));

  GrubBlob blob = blob_of({Dxgi::bc7_unorm, 200, 200});
  blob.data.resize(65536);
  EXPECT_THAT(scan(blob).problem_text(), HasSubstr("take 50176 bytes, but the blob has 65536"));
  header_of(blob)[0x22] |= 0x04;
  EXPECT_THAT(scan(blob).problem_text(), HasSubstr("volumes"));
  header_of(blob).pop_back();
  EXPECT_THAT(scan(blob).problem_text(), HasSubstr("cut short"));
}

TEST_F(Durango, RealHeadersPredictTheirDataSize) {
  SKIP_WITHOUT_SAMPLE("forza/MANIFEST.tsv");
  const Table rows = parse_table(as_text(read_file(sample_path("forza/MANIFEST.tsv"))));
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    const auto number = [&](const std::string& column) {
      return static_cast<uint32_t>(std::stoul(row.at(column)));
    };
    const MadeTexture texture = make_texture(
        random, {dxgi_from_number(number("dxgi_format")), number("width"), number("height"), number("mips")});
    const ByteVector data = durango_texture_blob(texture, {number("tile_mode")}).data;
    EXPECT_EQ(data.size(), number("data_size"));
    MemoryInstall install(
        {{"one.swatchbin",
          ByteWriter().bytes(read_file(sample_path("forza") / row.at("file"))).bytes(data).take()}});
    EXPECT_EQ(install.texture("one").info, texture.info);
    EXPECT_TRUE(install.pixels("one") == texture.pixels) << row.at("file");
  }
}

}  // namespace
}  // namespace mipfs::testing
