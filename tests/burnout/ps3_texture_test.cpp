#include "tests/burnout/one_texture.hpp"

namespace mipfs::testing {
namespace {

class Ps3Texture : public ::testing::Test {
 protected:
  static OneTexture scan(const TextureParts& parts) { return {parts, Platform::ps3}; }

  Random random{1};
};

TEST_F(Ps3Texture, EveryFormatConvertsItsPixel) {
  struct Case {
    uint8_t code;
    Dxgi dxgi;
    ByteVector pixel;
  };
  const ByteVector stored{0x12, 0x35, 0x56, 0x78, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const ByteVector half{0x35, 0x12};
  const ByteVector halves{0x35, 0x12, 0x78, 0x56};
  const ByteVector word{0x78, 0x56, 0x35, 0x12};
  using enum Dxgi;
  for (const auto& [code, dxgi, pixel] : std::vector<Case>{
           {0x81, r8_unorm, {0x12}},
           {0x82, b5g5r5a1_unorm, half},
           {0x83, bgra4_unorm, half},
           {0x84, b5g6r5_unorm, half},
           {0x85, bgra8_unorm, word},
           {0x86, bc1_unorm, {stored.begin(), stored.begin() + 8}},
           {0x87, bc2_unorm, stored},
           {0x88, bc3_unorm, stored},
           {0x8B, rg8_unorm, half},
           {0x8D, bgra8_unorm, {0x12, 0x56, 0x35, 0xFF}},
           {0x8E, bgra8_unorm, {0x35, 0x78, 0x12, 0xFF}},
           {0x8F, bgra8_unorm, {0xAD, 0x8C, 0x10, 0xFF}},
           {0x90, r24_unorm_x8, {0x56, 0x35, 0x12, 0x78}},
           {0x91, r32_uint, word},
           {0x92, r16_unorm, half},
           {0x93, r16_float, half},
           {0x94, r16_unorm, half},
           {0x95, rg16_unorm, halves},
           {0x97, b5g5r5a1_unorm, {0x1A, 0x89}},
           {0x98, rg8_unorm, half},
           {0x99, rg8_snorm, half},
           {0x9A, rgba16_float, {0x35, 0x12, 0x78, 0x56, 5, 4, 7, 6}},
           {0x9B, rgba32_float, {0x78, 0x56, 0x35, 0x12, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12}},
           {0x9C, r32_float, word},
           {0x9D, b5g5r5a1_unorm, {0x35, 0x92}},
           {0x9E, bgrx8_unorm, word},
           {0x9F, rg16_float, halves}}) {
    SCOPED_TRACE(static_cast<int>(code));
    const TextureInfo info{dxgi, 1, 1};
    constexpr uint8_t unnormalised_coordinates = 0x40;
    scan({ps3_header(info, code | unnormalised_coordinates), stored}).expect({info, pixel});
  }
}

TEST_F(Ps3Texture, PairedPixelsAreInRowsOfWholePairs) {
  const TextureInfo info{Dxgi::bgra8_unorm, 3, 2, 2};
  const ByteVector pixels{1, 2,   0, 255, 1,  2,   3,  255, 5,  6,   4,  255, 9,  10,
                          8, 255, 9, 10,  11, 255, 13, 14,  12, 255, 17, 18,  16, 255};
  ByteWriter tight;
  ByteWriter pitched;
  for (uint64_t red = 0; red < 20; red += 4) {
    for (ByteWriter* out : {&tight, &pitched}) out->u8(red).u8(red + 1).u8(red + 3).u8(red + 2);
    if (red % 8 == 4) pitched.zeros(4);
  }
  scan({ps3_header(info, 0x8E), tight.take()}).expect({info, pixels});
  scan({ps3_header(info, 0x8E, {12}), pitched.zeros(8).take()}).expect({info, pixels});
}

TEST_F(Ps3Texture, CubeFacesAreAlignedUnlessLinear) {
  const TextureInfo info{Dxgi::r8_unorm, 1, 1, 1, Shape::cube, 6};
  ByteVector stored(5 * 128 + 1);
  for (uint8_t face = 0; face < 6; ++face) stored[face * 128UL] = stored[face * 3UL] = face;
  const MadeTexture cube{info, {0, 1, 2, 3, 4, 5}};
  TextureParts parts{ps3_header(info, 0x81), stored};
  scan(parts).expect(cube);
  scan({ps3_header(info, 0x81, {3}), {stored.begin(), stored.begin() + 18}}).expect(cube);
  parts.header[2] = 3;  // as a mod tool writes it
  scan(parts).expect(cube);
}

TEST_F(Ps3Texture, Volumes) {
  const MadeTexture volume = make_texture(random, {Dxgi::bgra8_unorm, 16, 4, 5, Shape::volume, 1, 8});
  scan(ps3_parts(volume)).expect(volume);
  scan(ps3_parts(volume, {128})).expect(volume);
  const MadeTexture blocks = make_texture(random, {Dxgi::bc1_unorm, 8, 8, 1, Shape::volume, 1, 4});
  EXPECT_THAT(scan(ps3_parts(blocks)).problem(), HasSubstr("compressed PS3 volumes"));
}

TEST_F(Ps3Texture, ARemapIsNotedAndLeavesThePixelsAlone) {
  MadeTexture texture = make_texture(random, Dxgi::bc3_unorm, 8, 8);
  EXPECT_EQ(scan(ps3_parts(texture)).found().notes, "ps3");
  texture.info.swizzle = {Pick::alpha, Pick::zero, Pick::green, Pick::one};
  OneTexture one = scan(ps3_parts(texture, {.remap = 0x8980}));
  one.expect(texture);
  EXPECT_EQ(one.found().notes, "ps3,remap=a0g1");
}

TEST_F(Ps3Texture, B8ThatFeedsOnlyAlphaIsA8) {
  const MadeTexture texture = make_texture(random, Dxgi::r8_unorm, 8, 8);
  const auto info_with = [&](uint32_t remap) {
    return scan(ps3_parts(texture, {.remap = remap})).found().info;
  };
  EXPECT_EQ(info_with(0x02E7), (TextureInfo{Dxgi::a8_unorm, 8, 8, 4}));
  EXPECT_EQ(info_with(0x56E7).swizzle, (Swizzle{Pick::one, Pick::one, Pick::one, Pick::alpha}));
  EXPECT_EQ(info_with(0xA9FF).dxgi, Dxgi::r8_unorm);
  EXPECT_EQ(info_with(0xA9FF).swizzle, (Swizzle{Pick::red, Pick::red, Pick::red, Pick::one}));
}

TEST_F(Ps3Texture, ABadHeaderNamesItsRule) {
  const auto problem = [](uint32_t width, uint8_t code, const Ps3Options& options = {}) {
    return scan({ps3_header({Dxgi::bgra8_unorm, width, 8}, code, options), ByteVector(256)}).problem();
  };
  EXPECT_EQ(problem(8, 0x85), "");
  EXPECT_THAT(problem(8, 0x89), HasSubstr("format 0x89"));
  EXPECT_THAT(problem(6, 0x85), HasSubstr("not a power of two"));
  EXPECT_THAT(problem(16, 0x85), HasSubstr("the layout takes 512 bytes, but 256"));
  EXPECT_THAT(problem(8, 0x85, {28}), HasSubstr("a pitch of 28"));
  EXPECT_THAT(problem(4, 0x85, {18}), HasSubstr("a pitch of 18"));
  EXPECT_THAT(problem(8, 0x85, {.remap = 0xFFE4}), HasSubstr("unknown action"));
}

}  // namespace
}  // namespace mipfs::testing
