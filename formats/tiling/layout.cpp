#include "formats/tiling/layout.hpp"

#include <algorithm>
#include <array>

#include "formats/core/bytes.hpp"

namespace mipfs::tiling {
namespace {

constexpr uint64_t xbox360_page = 4096;

constexpr uint64_t bit(uint32_t value, unsigned index) { return value >> index & 1; }

/// The index of an element in its 8x8 tile, with the bits of x and y taking turns.
constexpr uint64_t z_order(uint32_t x, uint32_t y) {
  return (x & 1) | (y & 1) << 1 | (x & 2) << 1 | (y & 2) << 2 | (x & 4) << 2 | (y & 4) << 3;
}

/// Spreads a byte offset over the memory banks and pipes of the Xbox 360.
constexpr uint64_t xbox360_spread(uint64_t offset, uint32_t y, uint64_t bank, uint64_t pipe) {
  return (offset & 15) | bit(y, 0) << 4 | (offset & 16) << 1 | pipe << 6 | (offset & 0xE0) << 3 | bank << 11 |
         offset >> 8 << 12;
}

/// Moves the 15 bits of a coordinate to their places in an index, five at a time.
class MortonAxis {
 public:
  /// Bits are mapped from the lowest up.
  void map(unsigned from, unsigned to) {
    auto& table = tables_.at(from / 5);
    const uint32_t known = 1U << from % 5;
    for (uint32_t value = 0; value < known; ++value) table[known + value] = table[value] | 1U << to;
  }

  uint32_t spread(uint32_t value) const {
    return tables_[0][value & 31] | tables_[1][value >> 5 & 31] | tables_[2][value >> 10 & 31];
  }

 private:
  std::array<std::array<uint32_t, 32>, 3> tables_{};
};

}  // namespace

Layout pitched(uint32_t element, uint64_t pitch, uint32_t rows, uint32_t depth) {
  const auto address = [=](uint64_t x, uint64_t y, uint64_t z) {
    return (z * rows + y) * pitch + x * element;
  };
  const uint64_t size = pitch * rows * depth;
  return depth > 1 ? Layout{address, size} : Layout{address, size, tile_side, tile_side * pitch};
}

Layout morton(uint32_t element, uint32_t columns, uint32_t rows, uint32_t depth) {
  // The axes take turns to give the index a bit, for as long as they have bits left.
  std::array<MortonAxis, 3> axes{};
  const std::array sides{columns, rows, depth};
  uint32_t taken = 0;
  for (unsigned position = 0; 1U << position < std::ranges::max(sides); ++position) {
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      if (1U << position < sides[axis]) axes[axis].map(position, taken++);
    }
  }
  const auto address = [=](uint32_t x, uint32_t y, uint32_t z) {
    return uint64_t{axes[0].spread(x) | axes[1].spread(y) | axes[2].spread(z)} * element;
  };
  const uint64_t size = uint64_t{element} << taken;
  // The only rows that lie together are the upper or lower half of a square as wide as the surface.
  const uint32_t band_rows = columns / 2;
  if (depth > 1 || rows < columns || band_rows < tile_side) return {address, size};
  return {address, size, band_rows, uint64_t{band_rows} * columns * element};
}

Layout xbox360(uint32_t element, uint32_t columns, uint32_t rows) {
  const auto address = [=](uint32_t x, uint32_t y, uint32_t /*z*/) {
    const uint64_t tile = uint64_t{y / 32} * (columns / 32) + x / 32;
    const uint64_t index = 64 * tile + 8 * (y / 2 % 8) + x % 8;
    return xbox360_spread(index * element, y, bit(y, 4), (x / 8 % 4) ^ 2 * bit(y, 3));
  };
  // Tiles of small elements share a page with their neighbours, even those of the next row of tiles.
  const uint32_t band_rows = std::max(32U, 128 / element);
  const uint64_t row_bytes = uint64_t{columns} * element;
  return {address, round_up(row_bytes * rows, xbox360_page), band_rows, band_rows * row_bytes};
}

Layout xbox360_volume(uint32_t element, uint32_t columns, uint32_t rows, uint32_t depth) {
  const auto address = [=](uint32_t x, uint32_t y, uint32_t z) {
    const uint64_t tile = (uint64_t{z / 4} * (rows / 16) + y / 16) * (columns / 32) + x / 32;
    const uint64_t index = 128 * tile + 32 * (z % 4) + 8 * (y / 2 % 4) + x % 8;
    const uint64_t bank = bit(y, 3) ^ bit(z, 2);
    return xbox360_spread(index * element, y, bank, (x / 8 % 4) ^ 2 * bank);
  };
  return {address, uint64_t{columns} * rows * round_up(depth, 4) * element};
}

Layout durango_1d_thin(uint32_t element, uint32_t columns, uint32_t rows) {
  const auto address = [=](uint32_t x, uint32_t y, uint32_t /*z*/) {
    return (64 * (uint64_t{y / 8} * (columns / 8) + x / 8) + z_order(x, y)) * element;
  };
  const uint64_t row_bytes = uint64_t{columns} * element;
  return {address, row_bytes * rows, 8, 8 * row_bytes};
}

Layout durango_2d_thin(uint32_t columns, uint32_t rows) {
  const auto address = [=](uint32_t x, uint32_t y, uint32_t /*z*/) {
    const uint64_t offset = 1024 * (uint64_t{y / 32} * (columns / 64) + x / 64) + 16 * z_order(x, y);
    const uint64_t pipe = (bit(x, 3) ^ bit(x, 4) ^ bit(y, 3)) | (bit(x, 4) ^ bit(y, 4)) << 1;
    const uint64_t bank =
        (bit(x, 5) ^ bit(y, 5)) | (bit(x, 6) ^ bit(y, 4) ^ bit(y, 5)) << 1 | (bit(x, 7) ^ bit(y, 3)) << 2;
    return (offset & 255) | pipe << 8 | bank << 10 | offset >> 8 << 13;
  };
  const uint64_t row_bytes = uint64_t{columns} * 16;
  return {address, row_bytes * rows, 32, 32 * row_bytes};
}

}  // namespace mipfs::tiling
