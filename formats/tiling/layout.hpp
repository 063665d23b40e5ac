#pragma once

#include <cstdint>
#include <functional>

// Where consoles put the elements of one surface. An element is a pixel, or a block of a compressed
// format. Sides count elements, and `element` is the size of one in bytes: 1, 2, 4, 8 or 16.
namespace mipfs::tiling {

/// Every layout repeats one pattern in each square of this side.
inline constexpr uint32_t tile_side = 8;

struct Layout {
  /// Of an element, from the start of the surface. If X and Y are multiples of `tile_side`, and x and y
  /// are less than it, address(X + x, Y + y, z) = address(X, Y, z) + address(x, 0, 0) + address(0, y, 0).
  std::function<uint64_t(uint32_t x, uint32_t y, uint32_t z)> address;
  /// Padding included.
  uint64_t size = 0;
  /// The surface is a run of bands, each of which holds this many rows in this many bytes.
  uint32_t band_rows = UINT32_MAX;
  uint64_t band_bytes = size;
};

/// Plain rows that lie `pitch` bytes apart, slice after slice.
Layout pitched(uint32_t element, uint64_t pitch, uint32_t rows, uint32_t depth = 1);

/// The PS3's "swizzled" order. The sides are powers of two.
Layout morton(uint32_t element, uint32_t columns, uint32_t rows, uint32_t depth = 1);

/// The Xbox 360's tiles. The sides are multiples of 32.
Layout xbox360(uint32_t element, uint32_t columns, uint32_t rows);
Layout xbox360_volume(uint32_t element, uint32_t columns, uint32_t rows, uint32_t depth);

/// The Xbox One's tile mode 13. The sides are multiples of 8.
Layout durango_1d_thin(uint32_t element, uint32_t columns, uint32_t rows);

/// The Xbox One's tile mode 14, for elements of 16 bytes. The sides are multiples of 64 and 32.
Layout durango_2d_thin(uint32_t columns, uint32_t rows);

}  // namespace mipfs::tiling
