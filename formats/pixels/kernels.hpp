#pragma once

#include "formats/pixels/decode.hpp"

/// The vector code under `decode_pixels`, which deals with edges so that these need not.
namespace mipfs::kernels {

/// Every `count` below covers a multiple of this many pixels across: four blocks, as in the widest vector.
inline constexpr uint32_t pixel_step = 16;

/// A kernel may read, and ignores, this many bytes after its last element.
inline constexpr size_t overread = 16;

/// Each decodes a row of `count` elements to the format's natural sample.
void decode_plain(const PixelFormat& format, const uint8_t* elements, size_t count, uint8_t* out);
void decode_bc1_to_bc5(const PixelFormat& format, const uint8_t* blocks, size_t count, PixelRows out);
void decode_bc6h(bool is_signed, const uint8_t* blocks, size_t count, PixelRows out);
void decode_bc7(const uint8_t* blocks, size_t count, PixelRows out);

/// Rounds `count` pixels of a wider sample to `u8`, in place. Floats are clamped, and NaN gives 0.
void narrow_to_u8(Sample sample, uint8_t* pixels, size_t count);

}  // namespace mipfs::kernels
