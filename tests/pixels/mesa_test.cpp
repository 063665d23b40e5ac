#include "tests/pixels/mesa.hpp"

#include <gtest/gtest.h>

#include "tests/pixels/decoding.hpp"

namespace mipfs::testing {
namespace {

constexpr uint32_t side = 256;

/// Random blocks, with all modes mixed in each vector and the reserved ones among them.
ByteVector random_blocks(const PixelFormat& format) {
  Random random(static_cast<uint8_t>(format.dxgi));
  ByteVector blocks = random_bytes(random, format.surface_bytes(side, side));
  for (size_t at = 0; at < blocks.size(); at += format.element_bytes) {
    // Chance alone would seldom give endpoints that are equal, zero or at their limits.
    if (const uint32_t kind = between(random, 0, 7); kind < 2) {
      for (size_t byte = 1; byte < format.element_bytes; ++byte) {
        if (between(random, 0, 3) != 0) blocks[at + byte] = kind == 0 ? 0 : 255;
      }
    }
    if (format.coding == Coding::bc7)
      blocks[at] = static_cast<uint8_t>((blocks[at] | 1) << between(random, 0, 8));
  }
  return blocks;
}

/// Mesa's pixels, mapped as `decode_pixels` promises.
std::vector<double> expected_values(const PixelFormat& format, Bytes blocks) {
  const std::vector<float> pixels = decode_with_mesa(format, blocks, side, side);
  std::vector<double> values(pixels.begin(), pixels.end());
  if (format.is_float()) return values;
  for (size_t at = 0; at < values.size(); ++at) {
    const double value = pixels[format.coding == Coding::bc4 && at % 4 < 3 ? at - at % 4 : at];
    values[at] = 255 * (format.number == Number::snorm ? (value + 1) / 2 : value);
  }
  return values;
}

/// Only BC6H and BC7 define every bit. Mesa approximates the others, on which formulas_test.cpp is strict.
double tolerance(const PixelFormat& format) {
  if (format.coding == Coding::bc6h) return 0;
  constexpr double float_error = 0.001;
  return (format.coding == Coding::bc7 ? 0 : 2) + float_error;
}

class AgainstMesa : public ::testing::TestWithParam<Dxgi> {};

TEST_P(AgainstMesa, RandomBlocksAgree) {
  if (!has_mesa()) GTEST_SKIP() << "built without Mesa's off-screen library (libosmesa6-dev)";
  const PixelFormat& format = format_of(GetParam());
  const ByteVector blocks = random_blocks(format);
  const std::vector<double> expected = expected_values(format, blocks);
  on_every_target([&] {
    const std::vector<double> actual = decode_values(format, blocks, side, side);
    ASSERT_VALUES_NEAR(actual, expected, tolerance(format));
  });
}

using enum Dxgi;
INSTANTIATE_TEST_SUITE_P(Formats, AgainstMesa,
                         ::testing::Values(bc1_unorm, bc2_unorm, bc3_unorm, bc4_unorm, bc4_snorm, bc5_unorm,
                                           bc5_snorm, bc6h_uf16, bc6h_sf16, bc7_unorm),
                         [](const auto& test) { return std::string(format_of(test.param).name); });

}  // namespace
}  // namespace mipfs::testing
