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

}  // namespace

Layout pitched(uint32_t element, uint64_t pitch, uint32_t rows, uint32_t depth) {
  const auto address = [=](uint64_t x, uint64_t y, uint64_t z) {
    return (z * rows + y) * pitch + x * element;
  };
  const uint64_t size = pitch * rows * depth;
  return depth > 1 ? Layout{address, size} : Layout{address, size, tile_side, tile_side * pitch};
}

Layout morton(uint32_t element, uint32_t columns, uint32_t rows, uint32_t depth) {
  // The axes take turns to give the address a bit, for as long as they have bits left.
  std::array<uint64_t, 3> masks{};
  const std::array sides{columns, rows, depth};
  uint64_t next = element;
  for (uint32_t step = 1; step < std::ranges::max(sides); step *= 2) {
    for (size_t axis = 0; axis < sides.size(); ++axis) {
      if (step < sides[axis]) masks[axis] |= std::exchange(next, 2 * next);
    }
  }
  const auto deposit = [](uint32_t value, uint64_t mask) {
    uint64_t result = 0;
    for (; value != 0; value >>= 1, mask &= mask - 1) result |= (mask & -mask) * (value & 1);
    return result;
  };
  return {[=](uint32_t x, uint32_t y, uint32_t z) {
            return deposit(x, masks[0]) | deposit(y, masks[1]) | deposit(z, masks[2]);
          },
          next};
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
