#include "formats/images/tone_map.hpp"

#include <array>
#include <cmath>

namespace mipfs {
namespace {

constexpr uint32_t float_infinity = 0x7F800000;
constexpr uint16_t half_infinity = 0x7C00;

/// By the upper 16 bits of a positive float, which are plenty for an 8-bit result.
using Curve = std::array<uint8_t, (float_infinity >> 16) + 1>;

Curve make_curve() {
  Curve curve{};
  for (uint32_t index = 0; index < curve.size(); ++index) {
    const double linear = 1 - 1 / (1 + double{std::bit_cast<float>(index << 16)});
    const double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    curve[index] = static_cast<uint8_t>(std::lround(255 * encoded));
  }
  return curve;
}

// Negative values and NaN are the bit patterns above infinity.
size_t index_of(uint32_t single) { return single > float_infinity ? 0 : single >> 16; }
/// Changes the exponent's bias. That is wrong for subnormals, but they are black either way.
size_t index_of(uint16_t half) { return half > half_infinity ? 0 : (half >> 3) + ((127U - 15U) << 7); }

template <typename Bits>
void apply(const Curve& curve, MutableBytes samples) {
  for (size_t index = 0; index < samples.size() / sizeof(Bits); ++index) {
    samples[index] = curve[index_of(load<Bits>(&samples[index * sizeof(Bits)]))];
  }
}

}  // namespace

void tone_map(Sample sample, MutableBytes samples) {
  static const Curve curve = make_curve();
  (sample == Sample::f16 ? apply<uint16_t> : apply<uint32_t>)(curve, samples);
}

}  // namespace mipfs
