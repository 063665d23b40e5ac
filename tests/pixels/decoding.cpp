#include "tests/pixels/decoding.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "formats/pixels/targets.hpp"

namespace mipfs::testing {

void on_every_target(const std::function<void()>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

ByteVector random_bytes(Random& random, size_t size) {
  ByteVector bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

ByteVector decode(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height, Sample sample) {
  const size_t pitch = 4 * bytes_in(sample) * width;
  ByteVector pixels(pitch * height);
  decode_pixels(format, elements, width, height, sample, {pixels.data(), static_cast<ptrdiff_t>(pitch)});
  return pixels;
}

std::vector<double> decode_values(const PixelFormat& format, Bytes elements, uint32_t width,
                                  uint32_t height) {
  const Sample sample = natural_sample(format);
  const ByteVector pixels = decode(format, elements, width, height, sample);
  std::vector<double> values(pixels.size() / bytes_in(sample));
  const uint8_t* at = pixels.data();
  for (double& value : values) {
    if (sample == Sample::u8) value = *at;
    if (sample == Sample::u16) value = load<uint16_t>(at);
    if (sample == Sample::f16) value = half_value(load<uint16_t>(at));
    if (sample == Sample::f32) value = load<float>(at);
    at += bytes_in(sample);
  }
  return values;
}

double small_float(uint32_t bits, int fraction_bits) {
  const auto exponent = static_cast<int>(bits >> fraction_bits);
  const double fraction = std::ldexp(bits % (1U << fraction_bits), -fraction_bits);
  if (exponent == 31) return fraction == 0 ? INFINITY : NAN;
  return exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
}

double half_value(uint16_t bits) { return (bits >= 0x8000 ? -1 : 1) * small_float(bits % 0x8000, 10); }

ptrdiff_t first_mismatch(std::span<const double> actual, std::span<const double> expected, double tolerance) {
  if (actual.size() != expected.size()) throw std::invalid_argument("the pictures differ in size");
  const auto mismatch = std::ranges::mismatch(actual, expected, [=](double a, double b) {
    return a == b || std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b));
  });
  return mismatch.in1 == actual.end() ? -1 : mismatch.in1 - actual.begin();
}

}  // namespace mipfs::testing
