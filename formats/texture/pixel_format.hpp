#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace mipfs {

/// The formats that mipfs shows, by their DXGI_FORMAT numbers.
enum class Dxgi : uint8_t {
  none = 0,
  rgba32_float = 2,
  rgb32_float = 6,
  rgba16_float = 10,
  rgba16_unorm = 11,
  rgba16_snorm = 13,
  rg32_float = 16,
  rgb10a2_unorm = 24,
  rg11b10_float = 26,
  rgba8_unorm = 28,
  rgba8_srgb = 29,
  rgba8_snorm = 31,
  rg16_float = 34,
  rg16_unorm = 35,
  rg16_snorm = 37,
  r32_float = 41,
  r32_uint = 42,
  r24_unorm_x8 = 46,
  rg8_unorm = 49,
  rg8_snorm = 51,
  r16_float = 54,
  r16_unorm = 56,
  r16_snorm = 58,
  r8_unorm = 61,
  r8_snorm = 63,
  a8_unorm = 65,
  bc1_unorm = 71,
  bc1_srgb = 72,
  bc2_unorm = 74,
  bc2_srgb = 75,
  bc3_unorm = 77,
  bc3_srgb = 78,
  bc4_unorm = 80,
  bc4_snorm = 81,
  bc5_unorm = 83,
  bc5_snorm = 84,
  b5g6r5_unorm = 85,
  b5g5r5a1_unorm = 86,
  bgra8_unorm = 87,
  bgrx8_unorm = 88,
  bgra8_srgb = 91,
  bgrx8_srgb = 93,
  bc6h_uf16 = 95,
  bc6h_sf16 = 96,
  bc7_unorm = 98,
  bc7_srgb = 99,
  bgra4_unorm = 115,
};

/// How an element holds its pixels. A `plain` element is one pixel; the others are 4x4 blocks.
enum class Coding : uint8_t { plain, bc1, bc2, bc3, bc4, bc5, bc6h, bc7 };

enum class Number : uint8_t { unorm, snorm, ufloat, sfloat };

/// Where a channel lies in a plain element. For blocks, only `bits` counts: the decoded precision.
struct Channel {
  uint8_t shift = 0;
  uint8_t bits = 0;  ///< 0 if the format lacks the channel

  /// For elements of at most 64 bits.
  uint64_t mask() const { return ((uint64_t{1} << bits) - 1) << shift; }
};

/// How a DDS file without the DX10 extension names the format.
struct LegacyDds {
  uint32_t flags = 0;   ///< of the pixel format; 0 if it has no such name
  uint32_t fourcc = 0;  ///< with `dds_fourcc`; otherwise the masks follow from the channels
};

inline constexpr uint32_t dds_alpha_pixels = 0x1;
inline constexpr uint32_t dds_alpha_only = 0x2;
inline constexpr uint32_t dds_fourcc = 0x4;
inline constexpr uint32_t dds_rgb = 0x40;
inline constexpr uint32_t dds_luminance = 0x20000;

/// One row of the table that drives sizes, headers and decoders.
struct PixelFormat {
  Dxgi dxgi;
  std::string_view name;  ///< as in DXGI_FORMAT_..., without that prefix
  Coding coding;
  Number number;
  uint8_t element_bytes;
  std::array<Channel, 4> rgba;
  LegacyDds legacy{};
  Dxgi linear_twin = Dxgi::none;  ///< set on sRGB formats only

  bool is_block() const { return coding != Coding::plain; }
  bool is_float() const { return number == Number::ufloat || number == Number::sfloat; }
  bool is_srgb() const { return linear_twin != Dxgi::none; }
  bool has_alpha() const { return rgba[3].bits != 0; }

  /// Pixels along one side of an element.
  uint32_t edge() const { return is_block() ? 4 : 1; }
  uint32_t elements(uint32_t pixels) const {
    return is_block() ? pixels / 4 + (pixels % 4 != 0 ? 1 : 0) : pixels;
  }
  uint64_t row_bytes(uint32_t width) const { return uint64_t{elements(width)} * element_bytes; }
  uint64_t surface_bytes(uint32_t width, uint32_t height) const {
    return row_bytes(width) * elements(height);
  }
};

std::span<const PixelFormat> pixel_formats();

/// Throws a `FormatError` for a format that is not in the table.
const PixelFormat& format_of(Dxgi dxgi);

/// The format with this DXGI number. A typeless one is taken as its UNORM form. Throws if unknown.
Dxgi dxgi_from_number(uint32_t number);

/// The sRGB form if `srgb` is set and the format has one, and otherwise the format itself.
Dxgi with_srgb(Dxgi linear, bool srgb);

}  // namespace mipfs
