#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/pixels/decoding.hpp"

namespace mipfs::testing {
namespace {

TEST(NaturalSample, IsTheNarrowestThatLosesNothing) {
  EXPECT_EQ(natural_sample(format_of(Dxgi::bc7_srgb)), Sample::u8);
  EXPECT_EQ(natural_sample(format_of(Dxgi::b5g6r5_unorm)), Sample::u8);
  EXPECT_EQ(natural_sample(format_of(Dxgi::rgb10a2_unorm)), Sample::u16);
  EXPECT_EQ(natural_sample(format_of(Dxgi::r32_uint)), Sample::u16);
  EXPECT_EQ(natural_sample(format_of(Dxgi::rg11b10_float)), Sample::f16);
  EXPECT_EQ(natural_sample(format_of(Dxgi::bc6h_sf16)), Sample::f16);
  EXPECT_EQ(natural_sample(format_of(Dxgi::r32_float)), Sample::f32);
}

/// Decodes each element on its own, and pastes the pixels among bytes that must stay as they are.
void paste_elements(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height, Sample sample,
                    PixelRows out) {
  const uint32_t edge = format.edge();
  const size_t pixel_bytes = 4 * bytes_in(sample);
  for (uint32_t y = 0; y < height; y += edge) {
    for (uint32_t x = 0; x < width; x += edge, elements = elements.subspan(format.element_bytes)) {
      const ByteVector pixels = decode(format, elements.first(format.element_bytes), edge, edge, sample);
      for (uint32_t row = 0; row < std::min(edge, height - y); ++row) {
        std::memcpy(out.first + (y + row) * out.pitch + x * pixel_bytes, &pixels[row * edge * pixel_bytes],
                    std::min(edge, width - x) * pixel_bytes);
      }
    }
  }
}

void check_placement(Random& random, const PixelFormat& format, Sample sample, uint32_t width) {
  const uint32_t height = between(random, 1, 9);
  SCOPED_TRACE(::testing::Message() << format.name << " " << width << "x" << height);
  // The input ends where its allocation does, for AddressSanitizer's sake, and starts at any alignment.
  const uint32_t skew = between(random, 0, 15);
  const ByteVector input = random_bytes(random, skew + format.surface_bytes(width, height));
  const Bytes elements = Bytes(input).subspan(skew);

  const size_t pitch = 4 * bytes_in(sample) * width + between(random, 0, 9);
  const size_t margin = between(random, 64, 79);
  const bool flipped = between(random, 0, 1) == 1;
  const auto rows_in = [&](ByteVector& canvas) {
    const auto down = static_cast<ptrdiff_t>(pitch);
    return flipped ? PixelRows{&canvas[margin + (height - 1) * pitch], -down}
                   : PixelRows{&canvas[margin], down};
  };
  const ByteVector blank(2 * margin + height * pitch, 0xA5);
  ByteVector expected = blank;
  paste_elements(format, elements, width, height, sample, rows_in(expected));
  on_every_target([&] {
    ByteVector actual = blank;
    decode_pixels(format, elements, width, height, sample, rows_in(actual));
    EXPECT_TRUE(actual == expected);
  });
}

TEST(DecodePixels, WritesJustThePictureAtAnySizeAlignmentAndPitch) {
  Random random(2);
  for (const PixelFormat& format : pixel_formats()) {
    for (const Sample sample : {natural_sample(format), Sample::u8}) {
      for (const uint32_t width :
           {between(random, 1, 15), 16U, between(random, 17, 127), 128U, between(random, 257, 300)})
        check_placement(random, format, sample, width);
    }
  }
}

void check_narrowing(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height) {
  SCOPED_TRACE(format.name);
  std::vector<double> expected = decode_values(format, elements, width, height);
  for (double& value : expected) {
    if (std::isnan(value)) value = 0;
    value = format.is_float() ? 255 * std::clamp(value, 0.0, 1.0) : value / 257;
  }
  on_every_target([&] {
    const ByteVector narrowed = decode(format, elements, width, height, Sample::u8);
    const std::vector<double> actual(narrowed.begin(), narrowed.end());
    ASSERT_VALUES_NEAR(actual, expected, 0.5001);
  });
}

TEST(DecodePixels, NarrowsEverySixteenBitValue) {
  ByteWriter all;
  for (uint32_t value = 0; value < 65536; ++value) all.u16(value);
  check_narrowing(format_of(Dxgi::rgba16_unorm), all.written(), 256, 64);
  check_narrowing(format_of(Dxgi::rgba16_float), all.written(), 256, 64);
}

TEST(DecodePixels, NarrowsEveryWideFormat) {
  Random random(3);
  for (const PixelFormat& format : pixel_formats()) {
    if (natural_sample(format) != Sample::u8)
      check_narrowing(format, random_bytes(random, format.surface_bytes(150, 9)), 150, 9);
  }
}

TEST(DecodePixels, ClampsFloatsAndTakesNanAsZero) {
  ByteWriter floats;
  for (const float value : {NAN, INFINITY, -INFINITY, 0.25F}) floats.u32(std::bit_cast<uint32_t>(value));
  on_every_target([&] {
    EXPECT_THAT(decode(format_of(Dxgi::rgba32_float), floats.written(), 1, 1, Sample::u8),
                ::testing::ElementsAre(0, 255, 0, 64));
  });
}

TEST(DecodePixels, RefusesACallThatBreaksItsContract) {
  const PixelFormat& format = format_of(Dxgi::bc7_unorm);
  EXPECT_THROW(decode(format, ByteVector(16), 5, 4, Sample::u8), std::invalid_argument);
  EXPECT_THROW(decode(format, ByteVector(16), 4, 4, Sample::f16), std::invalid_argument);
}

}  // namespace
}  // namespace mipfs::testing
