#pragma once

#include "formats/core/bytes.hpp"
#include "formats/texture/pixel_format.hpp"

namespace mipfs {

/// The type of each decoded channel, in the machine's byte order.
enum class Sample : uint8_t { u8, u16, f16, f32 };

constexpr size_t bytes_in(Sample sample) {
  if (sample == Sample::u8) return 1;
  return sample == Sample::f32 ? 4 : 2;
}

/// The narrowest type that loses nothing of the format, short of integers wider than 16 bits.
Sample natural_sample(const PixelFormat& format);

/// Where decoded pixels go. `pitch` may be negative, to turn the picture upside down.
struct PixelRows {
  uint8_t* first;
  ptrdiff_t pitch;
};

/// Decodes `height` rows of `width` pixels to R, G, B, A, and writes nothing else.
///
/// `elements` holds exactly `format.surface_bytes(width, height)`. `sample` is `natural_sample(format)`,
/// or `u8` for any format, which clamps floats to 0..1. No gamma is applied.
/// Signed integers map to `(v + 1) / 2`. A format with red alone gives grey. Any other absent colour is
/// the format's zero (so 128 if signed), and absent alpha is opaque.
void decode_pixels(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height, Sample sample,
                   PixelRows out);

}  // namespace mipfs
