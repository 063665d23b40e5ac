#include "formats/dds/dds_family.hpp"

#include "formats/codecs/checksum.hpp"
#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/memory_install.hpp"
#include "tests/fixtures/pack.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum Pick;

/// 32-bit header fields by their offsets.
using Fields = std::map<size_t, uint32_t>;

ByteVector file_of(const MadeTexture& texture, DdsStyle style = DdsStyle::compatible,
                   const Fields& changes = {}) {
  ByteVector file = read_all(*dds_file({texture.info, memory_source(texture.pixels)}, style));
  for (const auto& [offset, value] : changes) store(&file[offset], value);
  return file;
}

/// One row of pixels under a header that has nothing but its sizes and this pixel format.
ByteVector bare_file(uint32_t width, const std::vector<uint32_t>& pixel_format, Bytes pixels) {
  ByteWriter out;
  out.text("DDS ").u32(124).u32(0).u32(1).u32(width).zeros(60);
  for (const uint32_t field : pixel_format) out.u32(field);
  return out.align(128).bytes(pixels).take();
}

MemoryInstall::Found found_in(const ByteVector& file) {
  return MemoryInstall({{"a.dds", file}}).texture("a");
}
std::string problem_with(const ByteVector& file) { return MemoryInstall({{"a.dds", file}}).problem_text(); }

void expect_shown(const ByteVector& file, const MadeTexture& texture) {
  MemoryInstall install({{"a.dds", file}});
  EXPECT_EQ(install.texture("a").info, texture.info);
  EXPECT_EQ(install.pixels("a"), texture.pixels);
}

class Dds : public ::testing::Test {
 protected:
  Random random{1};
  MadeTexture flat = make_texture(random, Dxgi::bc1_unorm, 20, 12);
  MadeTexture cube = make_texture(random, {Dxgi::bc1_unorm, 8, 8, 4, Shape::cube, 6});
  MadeTexture volume = make_texture(random, {Dxgi::bc1_unorm, 8, 8, 3, Shape::volume, 1, 5});
};

TEST_F(Dds, ReadsEveryFormatAndShapeUnderBothHeaders) {
  for (const PixelFormat& format : pixel_formats()) {
    for (const TextureInfo& info : std::vector<TextureInfo>{{format.dxgi, 13, 7, 4},
                                                            {format.dxgi, 5, 9, 2, Shape::array, 6},
                                                            {format.dxgi, 6, 6, 3, Shape::cube, 6},
                                                            {format.dxgi, 4, 4, 1, Shape::cube, 12},
                                                            {format.dxgi, 4, 3, 4, Shape::volume, 1, 9}}) {
      const MadeTexture texture = make_texture(random, info);
      for (const DdsStyle style : {DdsStyle::compatible, DdsStyle::dx10}) {
        expect_shown(file_of(texture, style), texture);
      }
    }
  }
}

TEST_F(Dds, IsKnownByItsMagicAndNamedByItsPath) {
  const MemoryInstall install({{"ui/icons/a.b.tex", file_of(flat)},
                               {"notes.txt", ByteWriter().text("DDS files are textures").take()},
                               {"empty.DDS", {}}});
  ASSERT_EQ(install.textures().size(), 1U);
  EXPECT_EQ(install.texture("a.b").folder, "ui/icons");
  EXPECT_EQ(install.texture("a.b").game, "dds");
  ASSERT_EQ(install.problems().size(), 1U);
  EXPECT_THAT(install.problem_text(), HasSubstr("empty.DDS: : the file does not start with"));
}

TEST_F(Dds, ForgivesWhatOtherToolsLeaveOut) {
  expect_shown(file_of(flat, DdsStyle::compatible, {{8, 0}, {20, 0}, {24, 0}, {76, 0}, {80, 0}, {108, 0}}),
               flat);
  expect_shown(file_of(flat, DdsStyle::compatible, {{24, 77}, {28, 9}}), flat);
  expect_shown(file_of(flat, DdsStyle::dx10, {{128, 70}, {132, 0}, {140, 0}}), flat);
  expect_shown(file_of(cube, DdsStyle::dx10, {{112, 0}}), cube);
  expect_shown(file_of(cube, DdsStyle::dx10, {{136, 0}}), cube);
  expect_shown(file_of(volume, DdsStyle::dx10, {{132, 0}}), volume);
  expect_shown(file_of(volume, DdsStyle::compatible, {{8, 0}}), volume);
  expect_shown(file_of(volume, DdsStyle::compatible, {{112, 0}}), volume);

  const MadeTexture one_level = make_texture(random, {Dxgi::r8_unorm, 5, 3});
  ByteVector file = file_of(one_level, DdsStyle::compatible, {{28, 0}});
  file.resize(file.size() + 100);
  expect_shown(file, one_level);
  expect_shown(file_of(one_level, DdsStyle::compatible, {{20, 8}}), one_level);
}

TEST_F(Dds, KnowsTheOtherNamesOfFormats) {
  const auto named = [](uint32_t code) { return found_in(bare_file(1, {4, code}, ByteVector(16))); };
  EXPECT_EQ(named(fourcc("BC4U")).info.dxgi, Dxgi::bc4_unorm);
  EXPECT_EQ(named(fourcc("BC4S")).info.dxgi, Dxgi::bc4_snorm);
  EXPECT_EQ(named(fourcc("BC5U")).info.dxgi, Dxgi::bc5_unorm);
  EXPECT_EQ(named(fourcc("BC5S")).info.dxgi, Dxgi::bc5_snorm);
  EXPECT_EQ(named(110).info.dxgi, Dxgi::rgba16_snorm);
  EXPECT_THAT(named(fourcc("RXGB")).info.swizzle, ElementsAre(alpha, green, blue, one));
  EXPECT_EQ(named(fourcc("RXGB")).notes, "remap=agb1");
  EXPECT_EQ(named(fourcc("DXT2")).info.dxgi, Dxgi::bc2_unorm);
  EXPECT_EQ(named(fourcc("DXT4")).notes, "premultiplied");
  EXPECT_EQ(named(fourcc("DXT5")).notes, "");
  EXPECT_EQ(found_in(file_of(flat, DdsStyle::dx10, {{144, 2}})).notes, "premultiplied");
}

TEST_F(Dds, KnowsTheUsualMasks) {
  const auto masked = [](const std::vector<uint32_t>& fields) {
    return found_in(bare_file(1, fields, ByteVector(4))).info;
  };
  EXPECT_EQ(masked({0x40, 0, 8, 0xFF}).dxgi, Dxgi::r8_unorm);
  EXPECT_EQ(masked({0x20000, 0, 8, 0xFF, 0xFF, 0xFF}).dxgi, Dxgi::r8_unorm);
  EXPECT_EQ(masked({0x20000, 0, 8, 0xFF000000, 0xFF000000, 0xFF000000}).dxgi, Dxgi::r8_unorm);
  EXPECT_EQ(masked({0x20000, 0, 24, 0xFF0000, 0xFF00, 0xFF}).dxgi, Dxgi::r8_unorm);
  EXPECT_EQ(masked({0x40, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}).dxgi, Dxgi::bgrx8_unorm);
  EXPECT_EQ(masked({0x80000, 0, 16, 0xFF, 0xFF00}).dxgi, Dxgi::rg8_snorm);
  EXPECT_EQ(masked({0x80000, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}).dxgi, Dxgi::rgba8_snorm);
  EXPECT_EQ(masked({0x41, 0, 32, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}),
            TextureInfo({Dxgi::rgb10a2_unorm, 1, 1}));
  EXPECT_THAT(masked({0x41, 0, 32, 0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}).swizzle,
              ElementsAre(blue, green, red, alpha));
}

TEST_F(Dds, WidensLayoutsThatDxgiLacks) {
  const auto widened = [](const std::vector<uint32_t>& fields, const ByteVector& pixel) {
    return MemoryInstall({{"a.dds", bare_file(1, fields, pixel)}}).pixels("a");
  };
  EXPECT_THAT(widened({0x40, 0, 24, 0xFF, 0xFF00, 0xFF0000}, {1, 2, 3}), ElementsAre(3, 2, 1, 255));
  EXPECT_THAT(widened({0x40, 0, 32, 0xFF, 0xFF00, 0xFF0000}, {1, 2, 3, 4}), ElementsAre(3, 2, 1, 255));
  EXPECT_THAT(widened({0x40, 0, 16, 0x7C00, 0x3E0, 0x1F}, {0x10, 0x7C}), ElementsAre(132, 0, 255, 255));
  EXPECT_THAT(widened({0x20001, 0, 8, 0x0F, 0, 0, 0xF0}, {0x21}), ElementsAre(17, 17, 17, 34));
  for (const std::vector<uint32_t>& grey_alpha :
       std::vector<std::vector<uint32_t>>{{0x20001, 0, 16, 0xFF, 0, 0, 0xFF00},
                                          {0x20001, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000},
                                          {0x20001, 0, 8, 0xFF, 0, 0, 0xFF00},
                                          {0x20001, 0, 16, 0xFF, 0xFF, 0xFF, 0xFF000000}}) {
    EXPECT_THAT(widened(grey_alpha, {200, 50}), ElementsAre(200, 200, 200, 50));
  }

  MemoryInstall install({{"a.dds", bare_file(3, {0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF},
                                             ByteVector{1, 2, 3, 4, 5, 6, 7, 8, 9})}});
  EXPECT_EQ(install.texture("a").info.dxgi, Dxgi::bgrx8_unorm);
  EXPECT_EQ(install.texture("a").notes, "widened");
  ByteVector middle(7);
  install.open(install.texture("a")).pixels->read(2, middle);
  EXPECT_THAT(middle, ElementsAre(3, 255, 4, 5, 6, 255, 7));
}

TEST_F(Dds, NamesWhatItCannotShow) {
  const auto changed = [&](DdsStyle style, const Fields& fields) {
    return problem_with(file_of(cube, style, fields));
  };
  const auto with_format = [](const std::vector<uint32_t>& fields) {
    return problem_with(bare_file(1, fields, ByteVector(16)));
  };
  EXPECT_THAT(with_format({4, fourcc("UYVY")}), HasSubstr("\"UYVY\""));
  EXPECT_THAT(with_format({4, 117}), HasSubstr("format 117"));
  EXPECT_THAT(with_format({0x20, 0, 8}), HasSubstr("palette"));
  EXPECT_THAT(with_format({0x40, 0, 16, 0x505}), HasSubstr("R 0x505"));
  EXPECT_THAT(with_format({0x40, 0, 0, 0xFF}), HasSubstr("0-bit pixels"));
  EXPECT_THAT(changed(DdsStyle::dx10, {{128, 103}}), HasSubstr("DXGI format 103"));
  EXPECT_THAT(changed(DdsStyle::dx10, {{132, 1}}), HasSubstr("dimension 1"));
  EXPECT_THAT(changed(DdsStyle::dx10, {{140, 0x2AAAAAAB}}), HasSubstr("past the limit"));
  EXPECT_THAT(changed(DdsStyle::compatible, {{112, 0xE00}}), HasSubstr("2 of its 6 faces"));
  EXPECT_THAT(changed(DdsStyle::compatible, {{28, 5}}), HasSubstr("5 mips"));
  EXPECT_THAT(changed(DdsStyle::compatible, {{16, 0}}), HasSubstr("a dimension is 0"));

  ByteVector padded = file_of(make_texture(random, {Dxgi::r8_unorm, 5, 3}), DdsStyle::compatible, {{20, 8}});
  padded.resize(128 + 8 * 3);
  EXPECT_THAT(problem_with(padded), HasSubstr("padded from 5 to 8"));

  for (ByteVector file = file_of(flat, DdsStyle::dx10); file.size() > 8;) {
    file.pop_back();
    EXPECT_THAT(problem_with(file), HasSubstr("cut short"));
  }
}

TEST_F(Dds, ADamagedHeaderGivesAReadableTextureOrAProblem) {
  for (int round = 0; round < 3000; ++round) {
    ByteVector file = round % 2 == 0 ? file_of(cube, DdsStyle::dx10)
                                     : bare_file(9, {0x40, 0, 24, 0xFF, 0xFF00, 0xFF0000}, ByteVector(64));
    file[between(random, 0, 147)] ^= static_cast<uint8_t>(1 << between(random, 0, 7));
    MemoryInstall install({{"a.dds", file}});
    ASSERT_EQ(install.textures().size() + install.problems().size(), 1U);
    for (const auto& found : install.textures())
      EXPECT_EQ(install.pixels(found).size(), found.info.total_bytes());
  }
}

TEST_F(Dds, ReadsAnEntryOfAnArchive) {
  struct Kept : Findings {
    void texture(const FoundTexture& found) override {
      info = found.info;
      locator.assign(found.locator.begin(), found.locator.end());
    }
    void problem(std::string_view /*entry*/, std::string_view reason) override { ADD_FAILURE() << reason; }
    void fact(Bytes /*bytes*/) override {}
    TextureInfo info;
    ByteVector locator;
  };
  const ByteVector file = file_of(volume);
  const ByteVector packed = pack(Codec::deflate, file);
  MemoryInstall install({{"archive", ByteWriter().zeros(50).bytes(packed).take()}});
  const auto pixels_given = [&](uint32_t crc) {
    Kept kept;
    dds::scan_entry(*install.file(0), {50, packed.size(), file.size(), Codec::deflate, crc}, {}, kept);
    return read_all(*dds::family().open(kept.info, kept.locator, 0, install));
  };
  EXPECT_EQ(pixels_given(crc32_of(file)), volume.pixels);
  EXPECT_THAT([&] { pixels_given(1); }, breaks_rule("CRC-32"));
}

}  // namespace
}  // namespace mipfs::testing
