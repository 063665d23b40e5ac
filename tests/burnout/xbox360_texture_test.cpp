#include "formats/burnout/stored_texture.hpp"
#include "tests/burnout/one_texture.hpp"

namespace mipfs::testing {
namespace {

using Offsets = std::vector<uint64_t>;
using Corners = std::vector<std::pair<uint32_t, uint32_t>>;

class Xbox360Texture : public ::testing::Test {
 protected:
  static OneTexture scan(const TextureParts& parts) { return {parts, Platform::xbox360}; }

  /// The header is accepted only if its layout takes exactly `part_size`.
  std::vector<tiling::StoredLevel> levels(const TextureInfo& info, uint64_t part_size) {
    return burnout::read_xbox360_header(xbox360_parts(make_texture(random, info)).header, part_size).levels;
  }

  Offsets offsets(const TextureInfo& info, uint64_t part_size) {
    Offsets result;
    for (const tiling::StoredLevel& level : levels(info, part_size)) result.push_back(level.offset);
    result.erase(std::ranges::unique(result).begin(), result.end());
    return result;
  }

  Corners tail(uint32_t width, uint32_t height, uint32_t first) {
    const MadeTexture texture = make_texture(random, Dxgi::r8_unorm, width, height);
    const auto all = levels(texture.info, xbox360_parts(texture).pixels.size());
    Corners result;
    for (const tiling::StoredLevel& level : std::span(all).subspan(first))
      result.emplace_back(level.left, level.top);
    return result;
  }

  Random random{1};
};

TEST_F(Xbox360Texture, ReadsAKnownFetchConstant) {
  ByteWriter header(std::endian::big);
  header.zeros(0x1C).u32(0x84000002).u32(0x52).u32(0x003FE1FF).u32(0xD10).u32(0x240).u32(0x20A00);
  const burnout::StoredTexture texture = burnout::read_xbox360_header(header.written(), 0x30000);
  EXPECT_EQ(texture.info, (TextureInfo{Dxgi::bc1_unorm, 512, 512, 10}));
  EXPECT_EQ(texture.conversion, tiling::Conversion::swap_16);
}

TEST_F(Xbox360Texture, LevelsLieAtKnownOffsets) {
  EXPECT_EQ(offsets({Dxgi::bc1_unorm, 512, 512, 10}, 0x30000),
            (Offsets{0, 0x20000, 0x28000, 0x2A000, 0x2C000, 0x2E000}));
  EXPECT_EQ(offsets({Dxgi::bc1_unorm, 16, 16, 5}, 0x2000), Offsets{0});
  EXPECT_EQ(offsets({Dxgi::bc3_unorm, 32, 32, 1}, 0x4000), Offsets{0});
  EXPECT_EQ(offsets({Dxgi::bc1_unorm, 512, 256, 10}, 106'496),
            (Offsets{0, 0x10000, 0x14000, 0x16000, 0x18000}));
  EXPECT_EQ(offsets({Dxgi::bc1_unorm, 64, 64, 7, Shape::cube, 6}, 0x24000), (Offsets{0, 0xC000, 0x18000}));
}

TEST_F(Xbox360Texture, TailsHaveKnownCorners) {
  EXPECT_EQ(tail(512, 512, 5), (Corners{{16, 0}, {8, 0}, {4, 0}, {0, 8}, {0, 4}}));
  EXPECT_EQ(tail(256, 64, 2), (Corners{{0, 16}, {0, 8}, {0, 4}, {32, 0}, {16, 0}, {8, 0}, {4, 0}}));
  EXPECT_EQ(tail(8, 64, 0), (Corners{{16, 0}, {8, 0}, {4, 0}, {0, 32}, {0, 16}, {0, 8}, {0, 4}}));
}

TEST_F(Xbox360Texture, EverySizeOfTailInEveryEndianMode) {
  for (uint32_t sides = 0; sides < 81; ++sides) {
    for (const Dxgi dxgi : {Dxgi::bc1_unorm, Dxgi::r8_unorm}) {
      const MadeTexture texture = make_texture(random, dxgi, 1U << sides / 9, 1U << sides % 9);
      scan(xbox360_parts(texture, {.endian_mode = between(random, 0, 3)})).expect(texture);
    }
  }
}

TEST_F(Xbox360Texture, StacksAndVolumes) {
  const MadeTexture stack = make_texture(random, {Dxgi::bc3_unorm, 64, 32, 7, Shape::array, 3});
  scan(xbox360_parts(stack)).expect(stack);
  const MadeTexture volume = make_texture(random, {Dxgi::bgra8_unorm, 40, 20, 1, Shape::volume, 1, 6});
  scan(xbox360_parts(volume, {.packed_mips = false})).expect(volume);
  const MadeTexture chain = make_texture(random, {Dxgi::bgra8_unorm, 40, 20, 2, Shape::volume, 1, 6});
  EXPECT_THAT(scan(xbox360_parts(chain, {.packed_mips = false})).problem(),
              HasSubstr("only for one tiled level"));
}

TEST_F(Xbox360Texture, LinearRowsMayEndWithoutTheirPadding) {
  const MadeTexture texture = make_texture(random, {Dxgi::bgra8_unorm, 40, 5});
  TextureParts parts = xbox360_parts(texture, {.tiled = false, .packed_mips = false});
  parts.pixels.resize(5UL * 64 * 4);
  scan(parts).expect(texture);
  parts.pixels.resize(4UL * 64 * 4);
  EXPECT_THAT(scan(parts).problem(), HasSubstr("the layout takes 1280 bytes"));
}

TEST_F(Xbox360Texture, TheChannelOrderPicksTheFormatAndTheRestIsNoted) {
  const auto shown = [&](Dxgi stored, uint32_t order) {
    const OneTexture one = scan(xbox360_parts(make_texture(random, stored, 8, 8), {.channel_order = order}));
    return fmt::format("{} {}", one.found().info.format().name, one.found().notes);
  };
  EXPECT_EQ(shown(Dxgi::bgra8_unorm, 0x0C14), "B8G8R8A8_UNORM xbox360");
  EXPECT_EQ(shown(Dxgi::bgra8_unorm, 0x1414), "B8G8R8X8_UNORM xbox360");
  EXPECT_EQ(shown(Dxgi::bgra8_unorm, 0x0D10), "R8G8B8A8_UNORM xbox360");
  EXPECT_EQ(shown(Dxgi::bgra8_unorm, 0x01A2), "R8G8B8A8_UNORM xbox360,remap=gbar");
  EXPECT_EQ(shown(Dxgi::b5g6r5_unorm, 0x1414), "B5G6R5_UNORM xbox360");
  EXPECT_EQ(shown(Dxgi::b5g6r5_unorm, 0x1510), "B5G6R5_UNORM xbox360,remap=bgr1");
  EXPECT_EQ(shown(Dxgi::r8_unorm, 0x0248), "A8_UNORM xbox360");
  EXPECT_EQ(shown(Dxgi::r8_unorm, 0x1400), "R8_UNORM xbox360,remap=rrr1");
}

TEST_F(Xbox360Texture, ABadHeaderNamesItsRule) {
  const TextureParts good = xbox360_parts(make_texture(random, Dxgi::bc1_unorm, 256, 256));
  const auto problem_with = [&](size_t offset, uint8_t value) {
    TextureParts parts = good;
    parts.header[offset] = value;
    return scan(parts).problem();
  };
  EXPECT_THAT(problem_with(0x1F, 0), HasSubstr("not a texture"));
  EXPECT_THAT(problem_with(0x1C, 0x81), HasSubstr("level 0 reaches element 64,64 of a surface of 32x64"));
  EXPECT_THAT(problem_with(0x23, 60), HasSubstr("format 60 is not supported"));
  EXPECT_THAT(problem_with(0x23, 20), HasSubstr("the layout takes 131072 bytes, but 65536"));
  EXPECT_THAT(problem_with(0x2E, 0), HasSubstr("leaves 32768 stored bytes unexplained"));
  EXPECT_THAT(problem_with(0x2B, 0x1E), HasSubstr("channel source 7"));
}

}  // namespace
}  // namespace mipfs::testing
