#include "tests/burnout/one_texture.hpp"
#include "tests/fixtures/scatter.hpp"

namespace mipfs::testing {
namespace {

class PcTexture : public ::testing::Test {
 protected:
  /// Remastered's parts with one field of the header replaced.
  template <typename T>
  TextureParts with(size_t offset, T value) const {
    TextureParts parts = remastered_parts(texture);
    store(&parts.header[offset], value);
    return parts;
  }

  Random random{1};
  MadeTexture texture = make_texture(random, Dxgi::bgra8_unorm, 16, 8);
};

TEST_F(PcTexture, ArraysAndVolumes) {
  const MadeTexture array = make_texture(random, {Dxgi::bc7_srgb, 16, 16, 3, Shape::array, 6});
  const MadeTexture volume = make_texture(random, {Dxgi::r8_unorm, 8, 8, 4, Shape::volume, 1, 4});
  OneTexture(remastered_parts(array), Platform::pc).expect(array);
  OneTexture(remastered_parts(volume), Platform::pc).expect(volume);
  OneTexture(ultimate_box_parts(volume), Platform::pc).expect(volume);
}

TEST_F(PcTexture, FormatNumbersOfModTools) {
  OneTexture(with(0x1C, 21), Platform::pc).expect(texture);
  EXPECT_EQ(OneTexture(with(0x1C, 73), Platform::pc).found().info.dxgi, Dxgi::bc2_unorm);
  TextureParts argb = with(0x1C, 255);
  argb.pixels = swap_bytes(argb.pixels, 3);
  OneTexture(argb, Platform::pc).expect(texture);
}

TEST_F(PcTexture, MostWantedsSrgbFlagIsANote) {
  TextureParts parts = with(0x20, 0x10);
  parts.header.resize(0x30);
  OneTexture one(parts, Platform::pc, Game::most_wanted);
  one.expect(texture);
  EXPECT_EQ(one.found().notes, "srgb");
}

TEST_F(PcTexture, UndescribedPlatformsAreProblems) {
  TextureParts parts = remastered_64_parts(texture);
  EXPECT_THAT(OneTexture(parts, Platform::pc).problem(), HasSubstr("PS4, Switch or Xbox One"));
  store(&parts.header[0x30], 0x200);
  EXPECT_THAT(OneTexture(parts, Platform::pc, Game::hot_pursuit).problem(),
              HasSubstr("PS4, Switch or Xbox One"));
  EXPECT_THAT(OneTexture(parts, Platform::vita, Game::most_wanted).problem(), HasSubstr("Vita"));
  EXPECT_THAT(OneTexture(parts, Platform::wii_u, Game::most_wanted).problem(), HasSubstr("Wii U"));
}

TEST_F(PcTexture, AHotPursuitCubeDoesNotPassForItsFirstFace) {
  const TextureParts cube =
      hot_pursuit_parts(make_texture(random, {Dxgi::bc1_unorm, 64, 64, 7, Shape::cube, 6}));
  EXPECT_THAT(OneTexture(cube, Platform::pc, Game::hot_pursuit).problem(), HasSubstr("other shapes"));
}

TEST_F(PcTexture, ABadHeaderNamesItsRule) {
  const auto problem = [](const TextureParts& parts) { return OneTexture(parts, Platform::pc).problem(); };
  EXPECT_THAT(problem(with(0x08, 3)), HasSubstr("dimension 3"));
  EXPECT_THAT(problem(with(0x1C, 200)), HasSubstr("DXGI format 200"));
  EXPECT_THAT(problem(with<uint16_t>(0x24, 0)), HasSubstr("a dimension is 0"));
  EXPECT_THAT(problem(with<uint16_t>(0x24, 32)), HasSubstr("the layout takes 1368 bytes, but 768"));
  EXPECT_THAT(problem(with<uint8_t>(0x2D, 6)), HasSubstr("6 mips"));
  EXPECT_THAT(problem({ByteVector(0x50), ByteVector(8)}), HasSubstr("no texture header of 80 bytes"));
  EXPECT_THAT(problem({ByteVector(0x20), ByteVector(8)}), HasSubstr("Direct3D 9 format 0x0"));
}

}  // namespace
}  // namespace mipfs::testing
