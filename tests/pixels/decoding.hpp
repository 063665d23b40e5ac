#pragma once

#include <functional>

#include "formats/core/byte_writer.hpp"
#include "formats/pixels/decode.hpp"
#include "tests/fixtures/made_texture.hpp"

namespace mipfs::testing {

/// Runs `check` once for each instruction set that is compiled in and that this processor has.
void on_every_target(const std::function<void()>& check);

/// Every bit is a coin toss, so that all fields of all modes get all their values.
ByteVector random_bytes(Random& random, size_t size);

/// With no gap between rows.
ByteVector decode(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height, Sample sample);

/// The natural samples as numbers: integers as they are, and floats by value.
std::vector<double> decode_values(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height);

/// An unsigned float with five bits of exponent above `fraction_bits`.
double small_float(uint32_t bits, int fraction_bits);

double half_value(uint16_t bits);

/// The index of the first pair that differs by more than `tolerance`, or -1. A NaN equals only a NaN.
ptrdiff_t first_mismatch(std::span<const double> actual, std::span<const double> expected, double tolerance);

}  // namespace mipfs::testing

#define ASSERT_VALUES_NEAR(actual, expected, tolerance)                                                      \
  if (const ptrdiff_t at = first_mismatch(actual, expected, tolerance); at >= 0)                             \
  FAIL() << "pixel " << at / 4 << ", channel " << at % 4 << " is " << (actual).begin()[at] << " instead of " \
         << (expected).begin()[at]
