#include "tests/fixtures/forza_bundle.hpp"
#include "tests/fixtures/memory_install.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {
namespace {

using ::testing::HasSubstr;

MemoryInstall loose(const ByteVector& bytes) { return MemoryInstall({{"media/a.swatchbin", bytes}}); }

void expect_shown(const MadeTexture& texture, const ByteVector& bytes) {
  MemoryInstall install = loose(bytes);
  EXPECT_EQ(install.texture("a").info, texture.info);
  EXPECT_TRUE(install.pixels("a") == texture.pixels);
}

TEST(PcTexture, EveryEncodingKeepsItsFormatAtOddSizes) {
  Random random(1);
  for (const uint32_t number : {71U, 72U, 74U, 75U, 77U, 78U, 80U, 81U, 83U, 84U, 95U, 96U,
                                98U, 99U, 2U,  11U, 10U, 28U, 29U, 85U, 86U, 61U, 65U, 49U}) {
    const auto texture =
        make_texture(random, dxgi_from_number(number), between(random, 1, 70), between(random, 1, 70));
    expect_shown(texture, swatchbin(texture));
  }
}

TEST(PcTexture, PixelsOfTheCommonestKindStartAt140) {
  Random random(2);
  const auto texture = make_texture(random, {Dxgi::bc7_srgb, 8, 8});
  const ByteVector bytes = swatchbin(texture);
  ASSERT_EQ(bytes.size(), 140U + 64);
  EXPECT_EQ(load<uint32_t>(&bytes[0x30]), 0x00080580U);
  EXPECT_EQ(load<uint32_t>(&bytes[0x78]), 0x4CU);
  expect_shown(texture, grub_bundle({pc_texture_blob(texture)}, {.header_step = 16}));
  expect_shown(texture, grub_bundle({pc_texture_blob(texture)}, {.minor_version = 0}));
}

TEST(PcTexture, ShapesFollowTheCubeFlagAndTheDepth) {
  Random random(3);
  for (const TextureInfo& info : {TextureInfo{Dxgi::bc6h_uf16, 16, 16, 5, Shape::cube, 6},
                                  TextureInfo{Dxgi::bc1_unorm, 16, 16, 2, Shape::cube, 12},
                                  TextureInfo{Dxgi::bc7_unorm, 16, 16, 5, Shape::array, 6},
                                  TextureInfo{Dxgi::bc4_unorm, 8, 8, 4, Shape::array, 128},
                                  TextureInfo{Dxgi::rgba8_unorm, 5, 7, 1, Shape::volume, 1, 9}}) {
    const auto texture = make_texture(random, info);
    expect_shown(texture, swatchbin(texture, {.flags = 6}));
  }
}

TEST(PcTexture, DeepTexturesWithMipsBecomeArrays) {
  Random random(4);
  const auto texture = make_texture(random, {Dxgi::bc7_unorm, 20, 12, 4, Shape::array, 18});
  expect_shown(texture, swatchbin(texture, {.stacked_layers = 18}));
  expect_shown(texture, swatchbin(texture, {.stacked_layers = 9}));
}

TEST(PcTexture, AnSrgbProfileOnAFormatWithoutATwinChangesNothing) {
  Random random(5);
  const auto texture = make_texture(random, Dxgi::bc5_snorm, 8, 8);
  ByteVector bytes = swatchbin(texture);
  store<uint32_t>(&bytes[pc_header_at + 0x30], 1);
  expect_shown(texture, bytes);
}

TEST(PcTexture, CarriesGuidAddressModeAndPremultiplication) {
  Random random(6);
  const Guid stored{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  const auto install = loose(swatchbin(make_texture(random, Dxgi::bc7_srgb, 8, 8),
                                       {.flags = 2, .addressing = 1, .stored_guid = stored}));
  EXPECT_EQ(install.texture("a").guid, (Guid{4, 3, 2, 1, 6, 5, 8, 7, 9, 10, 11, 12, 13, 14, 15, 16}));
  EXPECT_EQ(install.texture("a").notes, "clamp,premultiplied");
}

TEST(PcTexture, FindsEveryTextureAmongOtherBlobsAndRecords) {
  Random random(7);
  const auto first = make_texture(random, Dxgi::bc1_unorm, 8, 8);
  const auto second = make_texture(random, Dxgi::r8_unorm, 3, 3);
  GrubBlob with_id = pc_texture_blob(second);
  with_id.metadata.insert(with_id.metadata.begin(), {"Id  ", ByteVector(4)});
  MemoryInstall install = loose(grub_bundle({{"Modl", ByteVector(9)}, pc_texture_blob(first), with_id}));
  EXPECT_EQ(install.pixels("a"), first.pixels);
  EXPECT_EQ(install.pixels("a.1"), second.pixels);
}

TEST(PcTexture, ModelsGetNoRow) {
  ByteVector model = grub_bundle({{"Modl", ByteVector(99)}});
  const MemoryInstall install(
      {{"whole.modelbin", model}, {"cut.modelbin", {model.begin(), model.begin() + 30}}});
  EXPECT_TRUE(install.textures().empty());
  EXPECT_EQ(install.problem_text(), "");
}

TEST(PcTexture, EachBrokenRuleIsNamed) {
  struct Damage {
    size_t at;
    uint32_t value;
    const char* rule;
  };
  Random random(8);
  const ByteVector good = swatchbin(make_texture(random, {Dxgi::bc7_unorm, 64, 64, 3, Shape::array, 2}));
  constexpr size_t h = pc_header_at;
  for (const Damage& damage :
       std::vector<Damage>{{0, 0, "neither a Grub bundle's magic"},
                           {4, 0x0201, "bundle version 1.2"},
                           {8, 0x7FFFFFFF, "declares a header of"},
                           {12, 1 << 20, "the bundle is cut short"},
                           {16, 0xFFFFFFFF, "header is cut short"},
                           {32, 4, "outside the bundle's data"},
                           {40, 7, "two sizes differ"},
                           {44, 0, "no TXCH"},
                           {h + 0x18, 0, "a dimension is 0"},
                           {h + 0x18, 64 + (1 << 30), "limit of 32768"},
                           {h + 0x20, 0x80000001, "limit of 2048"},
                           {h + 0x24, 0x080002, "8 mips"},
                           {h + 0x24, 0x020001, "but the blob has"},
                           {h + 0x24, 0x01030002, "a cube texture cannot have 2 layers"},
                           {h + 0x28, 2, "transcoded pixels"},
                           {h + 0x28, 12, "transcoding 12"},
                           {h + 0x40, 17, "encoding 17 (DCT"},
                           {h + 0x40, 23, "encoding 23 is unknown"},
                           {h + 0x4C, 2, "slice 1 has encoding 2"},
                           {h + 0x58, 8192, "mip 0 of slice 0 has 8192 bytes"},
                           {h + 0x68, 0x7FFFFF00, "mip 1 of slice 0 is at"}}) {
    ByteVector bytes = good;
    store(&bytes[damage.at], damage.value);
    const MemoryInstall install = loose(bytes);
    EXPECT_TRUE(install.textures().empty()) << damage.rule;
    EXPECT_THAT(install.problem_text(), HasSubstr(damage.rule));
  }
}

}  // namespace
}  // namespace mipfs::testing
