#include "tests/fixtures/picture.hpp"

#include <gtest/gtest.h>

#include "tests/pixels/decoding.hpp"

namespace mipfs::testing {
namespace {

/// A diagonal ramp between two colours, with a hard edge through it.
FloatPicture ramp_picture(float brightness) {
  FloatPicture picture{.width = 61, .height = 35, .pixels = {}};
  for (uint32_t y = 0; y < picture.height; ++y) {
    for (uint32_t x = 0; x < picture.width; ++x) {
      const float along = static_cast<float>(x + y) / 400 + (x > 29 ? 0.25F : 0);
      picture.pixels.push_back(
          {brightness * (0.4F + along), brightness * (1 - along), brightness * 0.6F, 1 - along});
    }
  }
  return picture;
}

/// Compares the first `channels` of each pixel, as shares of `brightness`.
void check_round_trip(Dxgi dxgi, size_t channels, double tolerance, float brightness = 1) {
  const PixelFormat& format = format_of(dxgi);
  SCOPED_TRACE(format.name);
  const FloatPicture picture = ramp_picture(brightness);
  const std::vector<double> actual =
      decode_values(format, encode_picture(picture, dxgi), picture.width, picture.height);
  const double scale = format.is_float() ? 1 : 255;
  std::vector<double> expected = actual;
  for (size_t at = 0; at < expected.size(); ++at) {
    if (at % 4 < channels) expected[at] = scale * picture.pixels[at / 4][at % 4];
  }
  ASSERT_VALUES_NEAR(actual, expected, tolerance * scale * brightness);
}

TEST(EncodePicture, DecodesToNearlyTheSamePicture) {
  check_round_trip(Dxgi::rgba8_unorm, 4, 0.002);
  check_round_trip(Dxgi::bgra8_srgb, 4, 0.002);
  check_round_trip(Dxgi::bc1_unorm, 3, 0.04);
  check_round_trip(Dxgi::bc3_unorm, 4, 0.04);
  check_round_trip(Dxgi::bc4_unorm, 1, 0.025);
  check_round_trip(Dxgi::bc5_unorm, 2, 0.025);
  check_round_trip(Dxgi::bc5_snorm, 2, 0.025);
  check_round_trip(Dxgi::bc7_srgb, 4, 0.02);
  check_round_trip(Dxgi::bc6h_uf16, 3, 0.04, 900);
}

TEST(EncodePicture, RefusesAFormatThatItCannotWrite) {
  EXPECT_THROW(encode_picture(ramp_picture(1), Dxgi::bc6h_sf16), std::invalid_argument);
}

}  // namespace
}  // namespace mipfs::testing
