#include <gmock/gmock.h>

#include <cmath>

#include "tests/pixels/decoding.hpp"

// The formats that Direct3D defines by arithmetic on real numbers, against that arithmetic.

namespace mipfs::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using Pixel = std::array<double, 4>;

/// The decoders round once, after working with a few bits of fraction.
constexpr double nearest = 0.52;

uint32_t bits_at(const uint8_t* element, size_t first, size_t count) {
  uint32_t value = 0;
  for (size_t bit = first + count; bit-- > first;) value = 2 * value + (element[bit / 8] >> bit % 8 & 1U);
  return value;
}

/// From 0 to 1, signed or not.
double normalised(uint32_t stored, int bits, Number number) {
  const double range = std::ldexp(1, bits);
  if (number == Number::unorm) return stored / (range - 1);
  const double value = stored < range / 2 ? stored : stored - range;
  return (std::max(value / (range / 2 - 1), -1.0) + 1) / 2;
}

double channel_value(const PixelFormat& format, const uint8_t* element, Channel channel) {
  const uint32_t stored = bits_at(element, channel.shift, channel.bits);
  if (!format.is_float()) return normalised(stored, channel.bits, format.number);
  if (channel.bits == 32) return std::bit_cast<float>(stored);
  return channel.bits == 16 ? half_value(static_cast<uint16_t>(stored))
                            : small_float(stored, channel.bits - 5);
}

Pixel plain_pixel(const PixelFormat& format, const uint8_t* element) {
  const double zero = format.number == Number::snorm ? 0.5 : 0;
  Pixel pixel{zero, zero, zero, 1};
  for (size_t index = 0; index < 4; ++index) {
    if (format.rgba[index].bits != 0) pixel[index] = channel_value(format, element, format.rgba[index]);
  }
  return pixel;
}

Pixel colour(const uint8_t* piece, size_t number, bool is_bc1) {
  const uint32_t index = bits_at(piece, 32 + 2 * number, 2);
  const bool has_three = is_bc1 && load<uint16_t>(piece) <= load<uint16_t>(piece + 2);
  if (has_three && index == 3) return {};
  const double share = Pixel{0, 1, has_three ? 0.5 : 1.0 / 3, 2.0 / 3}[index];
  Pixel pixel = plain_pixel(format_of(Dxgi::b5g6r5_unorm), piece);
  const Pixel other = plain_pixel(format_of(Dxgi::b5g6r5_unorm), piece + 2);
  for (size_t channel = 0; channel < 3; ++channel)
    pixel[channel] = std::lerp(pixel[channel], other[channel], share);
  return pixel;
}

double ramp(const uint8_t* piece, size_t number, Number kind) {
  const uint32_t index = bits_at(piece, 16 + 3 * number, 3);
  if (index < 2) return normalised(piece[index], 8, kind);
  const bool has_eight =
      kind == Number::snorm ? load<int8_t>(piece) > load<int8_t>(piece + 1) : piece[0] > piece[1];
  if (!has_eight && index >= 6) return index - 6;
  return std::lerp(normalised(piece[0], 8, kind), normalised(piece[1], 8, kind),
                   (index - 1) / (has_eight ? 7.0 : 5.0));
}

Pixel pixel_of(const PixelFormat& format, const uint8_t* element, size_t number) {
  if (format.coding == Coding::plain) return plain_pixel(format, element);
  if (format.coding == Coding::bc1) return colour(element, number, true);
  const double first = ramp(element, number, format.number);
  if (format.coding == Coding::bc4) return {first, 0, 0, 1};
  if (format.coding == Coding::bc5)
    return {first, ramp(element + 8, number, format.number), normalised(0, 8, format.number), 1};
  Pixel pixel = colour(element + 8, number, false);
  pixel[3] = format.coding == Coding::bc3 ? first : bits_at(element, 4 * number, 4) / 15.0;
  return pixel;
}

std::vector<double> expected_values(const PixelFormat& format, Bytes elements, uint32_t width,
                                    uint32_t height) {
  const double one = format.is_float() ? 1 : std::pow(256, bytes_in(natural_sample(format))) - 1;
  const bool is_grey = format.rgba[1].bits == 0;
  std::vector<double> values;
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) {
      const size_t at =
          y / format.edge() * format.row_bytes(width) + x / format.edge() * format.element_bytes;
      const Pixel pixel = pixel_of(format, &elements[at], y % 4 * 4 + x % 4);
      for (size_t channel = 0; channel < 4; ++channel)
        values.push_back(one * pixel[is_grey && channel < 3 ? 0 : channel]);
    }
  }
  return values;
}

TEST(Formulas, EveryFormatGivesTheNearestSample) {
  Random random(1);
  for (const PixelFormat& format : pixel_formats()) {
    if (format.coding == Coding::bc6h || format.coding == Coding::bc7) continue;
    SCOPED_TRACE(format.name);
    const uint32_t side = format.is_block() ? 96 : 48;
    const ByteVector elements = random_bytes(random, format.surface_bytes(side, side));
    const std::vector<double> expected = expected_values(format, elements, side, side);
    on_every_target([&] {
      const std::vector<double> actual = decode_values(format, elements, side, side);
      ASSERT_VALUES_NEAR(actual, expected, format.is_float() ? 0 : nearest);
    });
  }
}

ByteVector first_pixels(Dxgi dxgi, const ByteVector& elements, uint32_t count = 1) {
  return decode(format_of(dxgi), elements, count, 1, Sample::u8);
}

TEST(Formulas, ChannelsLieWhereTheFormatsNameSays) {
  EXPECT_THAT(first_pixels(Dxgi::bgra8_unorm, {1, 2, 3, 4}), ElementsAre(3, 2, 1, 4));
  EXPECT_THAT(first_pixels(Dxgi::bgrx8_unorm, {1, 2, 3, 4}), ElementsAre(3, 2, 1, 255));
  EXPECT_THAT(first_pixels(Dxgi::b5g6r5_unorm, {0x1F, 0}), ElementsAre(0, 0, 255, 255));
  EXPECT_THAT(first_pixels(Dxgi::r8_unorm, {7}), ElementsAre(7, 7, 7, 255));
  EXPECT_THAT(first_pixels(Dxgi::a8_unorm, {7}), ElementsAre(0, 0, 0, 7));
}

TEST(Formulas, BothLowestSignedValuesAreMinusOne) {
  on_every_target([] {
    EXPECT_THAT(first_pixels(Dxgi::rgba8_snorm, {0x80, 0x81, 0, 0x7F}), ElementsAre(0, 0, 128, 255));
    // Indices 0, 1, 2 and 3, between -128 and 127 and then between -127 and 127.
    const ByteVector lowest = first_pixels(Dxgi::bc4_snorm, {0x80, 0x7F, 0x88, 0x06, 0, 0, 0, 0}, 4);
    EXPECT_THAT(lowest, ElementsAre(0, 0, 0, 255, 255, 255, 255, 255, 51, 51, 51, 255, 102, 102, 102, 255));
    EXPECT_EQ(lowest, first_pixels(Dxgi::bc4_snorm, {0x81, 0x7F, 0x88, 0x06, 0, 0, 0, 0}, 4));
  });
}

TEST(Formulas, AFlatNormalIsMidGrey) {
  on_every_target(
      [] { EXPECT_THAT(first_pixels(Dxgi::bc5_snorm, ByteVector(16)), ElementsAre(128, 128, 128, 255)); });
}

TEST(Formulas, EqualBc1EndpointsAllowTransparency) {
  on_every_target([] { EXPECT_THAT(first_pixels(Dxgi::bc1_unorm, ByteVector(8, 255)), Each(0)); });
}

TEST(SignedBc6h, KeepsTheSixteenBitModesExtremes) {
  on_every_target([] {
    // Endpoint 0 has red -32768 and green -1.
    const ByteVector block{0x0F, 0x80, 0xFF, 0x01, 0x80, 0, 0x7E, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    const ByteVector pixel = decode(format_of(Dxgi::bc6h_sf16), block, 1, 1, Sample::f16);
    EXPECT_EQ(load<uint16_t>(pixel.data()), 0xFC00) << "minus infinity";
    EXPECT_EQ(load<uint16_t>(&pixel[2]), 0) << "zero, with no sign";
  });
}

TEST(ReservedModes, AreBlackAndOnlyBc6hIsOpaque) {
  on_every_target([] {
    ByteVector block(16, 255);
    for (const int mode : {19, 23, 27, 31}) {
      block[0] = static_cast<uint8_t>(0xE0 | mode);
      EXPECT_THAT(decode_values(format_of(Dxgi::bc6h_uf16), block, 1, 1), ElementsAre(0, 0, 0, 1));
      EXPECT_THAT(decode_values(format_of(Dxgi::bc6h_sf16), block, 1, 1), ElementsAre(0, 0, 0, 1));
    }
    block[0] = 0;
    EXPECT_THAT(decode_values(format_of(Dxgi::bc7_unorm), block, 4, 4), Each(0));
  });
}

}  // namespace
}  // namespace mipfs::testing
